"""Trains a Santorini policy with MaskablePPO, until it beats `random` in 80% of games.

It needs `pip install sb3-contrib`.
"""

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor
from turnwire import santorini

GOAL = 0.8
STEPS_PER_ROUND = 32_768
TEST_GAMES = 400

environments = VecMonitor(DummyVecEnv([santorini.gym_env] * 32))
model = MaskablePPO(
    "MlpPolicy",
    environments,
    n_steps=128,
    batch_size=512,
    n_epochs=4,
    learning_rate=0.001,
    policy_kwargs={"net_arch": [128, 128]},
    seed=1,
)


def choose(state: santorini.State) -> str:
    """The policy as a strategy, which `serve` and `play` take too."""
    return state.move_by(
        lambda seen, mask: int(model.predict(seen, action_masks=mask, deterministic=True)[0])
    )


share_won = 0.0
while share_won < GOAL:
    model.learn(STEPS_PER_ROUND, reset_num_timesteps=False)
    report = santorini.match(
        choose, "random", games=TEST_GAMES, openings="standard", log_level="warn"
    )
    share_won = report["players"][0]["wins"] / TEST_GAMES
    print(f"after {model.num_timesteps} steps, it wins {share_won:.0%} against random", flush=True)
model.save("santorini_policy")
