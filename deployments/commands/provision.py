"""`wattloom provision`."""

import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from deployments.deployed import PREFECT_FILE, nightly_schedule
from deployments.environment import prefect_home, prepare_environment
from deployments.launch import reach_server
from schemas.config import Config, serve_config
from schemas.errors import InputError

POOL = "wattloom"


def provision(config_file: Path | None, buckets: tuple[str, str] | None) -> int:
    if not os.environ.get("PREFECT_API_URL"):
        raise InputError("set PREFECT_API_URL to the Prefect server's address")
    config = serve_config(config_file)
    if buckets:
        create_buckets(config, *buckets)
    prepare_environment()
    reach_server()
    create_pool()
    return deploy(config)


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
    schedule = {
        "WATTLOOM_CRON": str(nightly_schedule(config).cron),
        "WATTLOOM_CRON_TIMEZONE": config.cron_timezone,
    }
    command = ["prefect", "--no-prompt", "deploy", "--all", "--prefect-file", str(PREFECT_FILE)]
    return subprocess.call(
        [sys.executable, "-m", *command], cwd=prefect_home(), env=os.environ | schedule
    )
