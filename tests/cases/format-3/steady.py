import simcli


class Steady(simcli.Strategy):
    def shoot(self, position):
        return position.rng.choice(position.unshot)
