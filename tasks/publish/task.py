"""The Prefect edge of reporting and publishing."""

from schemas.records import Release
from schemas.settings import Stores
from tasks.edge import discreet, pipeline_task
from tasks.publish.release import publish
from tasks.publish.stores import open_stores


@pipeline_task
def publish_release(release: Release, stores: Stores) -> None:
    from tasks.report.pages import release_report  # the flow's own process draws nothing

    out, private = open_stores(stores)
    with discreet(stores.private, release.data.dataset):
        publish(release, release_report(release, private), out, private)
