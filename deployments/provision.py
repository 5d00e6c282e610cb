"""Create the work pool and the deployments of prefect.yaml. It is safe to run again."""

import argparse
import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from deployments.environment import prefect_home, prepare_environment
from schemas.errors import InputError
from schemas.settings import CONFIG_FILE, CONFIG_VARIABLE, Config, served_config

POOL = "wattloom"
PREFECT_FILE = Path(__file__).with_name("prefect.yaml")


def create_buckets(config: Config, public: str, private: str) -> None:
    import boto3

    # Readers' keys cover the whole public bucket, so a private prefix in it would be exposed.
    for key, bucket in [("out", public), ("private", private)]:
        if not f"{getattr(config, key)}/".startswith(f"s3://{bucket}/"):
            raise InputError(f'{key}: must be "s3://{bucket}" or a prefix in that bucket')
    with closing(boto3.Session().client("s3")) as s3:
        present = {bucket["Name"] for bucket in s3.list_buckets()["Buckets"]}
        for bucket in {public, private} - present:
            s3.create_bucket(Bucket=bucket)


def create_pool() -> None:
    """Unlike `prefect work-pool create`, this does not make the server ask GitHub for templates."""
    from prefect import get_client
    from prefect.client.schemas.actions import WorkPoolCreate
    from prefect.exceptions import ObjectAlreadyExists
    from prefect.workers.process import ProcessWorker

    template = ProcessWorker.get_default_base_job_template()
    pool = WorkPoolCreate(name=POOL, type="process", base_job_template=template)
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(pool)


def deploy(config: Config) -> int:
    settings = {
        CONFIG_VARIABLE: str(Path(os.environ.get(CONFIG_VARIABLE, CONFIG_FILE)).resolve()),
        "WATTLOOM_CRON": config.cron,
        "WATTLOOM_CRON_TIMEZONE": config.cron_timezone,
    }
    command = ["prefect", "--no-prompt", "deploy", "--all", "--prefect-file", str(PREFECT_FILE)]
    return subprocess.call(
        [sys.executable, "-m", *command], cwd=prefect_home(), env=os.environ | settings
    )


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m deployments.provision", description=__doc__)
    parser.add_argument(
        "--buckets", nargs=2, metavar=("PUBLIC", "PRIVATE"), help="also create the stores' buckets"
    )
    buckets = parser.parse_args(arguments).buckets
    try:
        if not os.environ.get("PREFECT_API_URL"):
            raise InputError("set PREFECT_API_URL to the Prefect server's address")
        config = served_config()
        if buckets:
            create_buckets(config, *buckets)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    prepare_environment()
    create_pool()
    return deploy(config)


if __name__ == "__main__":
    sys.exit(main())
