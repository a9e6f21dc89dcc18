"""Battleship as a Gymnasium environment. It needs the extra `[gym]`.

env = gymnasium.make("simcli.gym:Battleship-v0", touching="apart")
envs = gymnasium.make_vec("simcli.gym:Battleship-v0", num_envs=256)
"""

import gymnasium

from simcli.gym.envs import observation

__all__ = ["observation"]

gymnasium.register(
    "Battleship-v0",
    entry_point="simcli.gym.envs:BattleshipEnv",
    vector_entry_point="simcli.gym.envs:BattleshipVectorEnv",
)
