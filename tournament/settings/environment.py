from pathlib import Path

import environ

env = environ.Env()
DATA_DIR = Path(env.str("CANDOR_DATA_DIR", "candor-data")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
PUBLIC_URL: str = env.str("CANDOR_URL", "").rstrip("/")
