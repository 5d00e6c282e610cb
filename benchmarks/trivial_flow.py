"""The least that a Prefect flow costs: one empty task, on the temporary server."""

from prefect import flow, task


@task
def nothing():
    pass


@flow
def trivial():
    nothing()


if __name__ == "__main__":
    trivial()
