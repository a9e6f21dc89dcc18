"""Trains MaskablePPO on the fast vector environment, and compares the policy with `random`.

It needs the extra [training]: python examples/training/maskable_ppo.py [STEPS]
"""

import sys

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

import simcli
from simcli.gym import observation

RULES = {"board": "5x5", "fleet": "3,2", "touching": "allowed"}


class FastVecEnv(VecEnv):
    """Stable-Baselines3 has vector environments of its own, which reset within the last step."""

    def __init__(self, num_envs, **rules):
        self.envs = envs = gymnasium.make_vec("simcli.gym:Battleship-v0", num_envs, **rules)
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        seen, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        return seen

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        done, infos = terminated | truncated, [{} for _ in seen]
        for env in np.flatnonzero(done):
            infos[env] = {"terminal_observation": seen[env], "TimeLimit.truncated": truncated[env]}
        if done.any():
            seen, _ = self.envs.reset(options={"reset_mask": done})
        return seen, rewards, done, infos

    def env_method(self, name, *arguments, indices=None, **keywords):
        return list(getattr(self.envs, name)(*arguments, **keywords))  # such as action_masks

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.envs, name, value)

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.envs.close()


class Network(simcli.Strategy):
    def __init__(self, policy):
        self.policy = policy

    def shoot_batch(self, positions):
        seen = observation(positions)
        unshot = seen[:, 0].reshape(len(seen), -1) == 0
        actions, _ = self.policy.predict(seen, action_masks=unshot, deterministic=True)
        rows, columns = np.divmod(actions, seen.shape[-1])
        return map(simcli.Cell, columns.tolist(), rows.tolist())


if __name__ == "__main__":
    torch.set_num_threads(1)
    # The seed is not the comparison's, so that the layouts there are new.
    envs = VecMonitor(FastVecEnv(128, **RULES))
    model = MaskablePPO("MlpPolicy", envs, 3e-3, 32, 512, n_epochs=4, gamma=0.9, seed=1000)
    model.learn(int(sys.argv[1]) if sys.argv[1:] else 200_000)
    result = simcli.compare(strategy=["random", Network(model.policy)], games=2000, **RULES)
    print(result.iloc[0].dropna().to_string())
