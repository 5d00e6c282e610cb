# The deployments of `wattloom serve`, for a process work pool whose workers have Wattloom installed.
# `python -m deployments.provision` applies this file, with the schedule of WATTLOOM_CONFIG.
name: wattloom
pull: []

deployments:
  - name: nightly
    entrypoint: deployments.served.nightly
    work_pool: &pool
      name: wattloom
    schedules:
      - slug: nightly
        cron: "{{ $WATTLOOM_CRON }}"
        timezone: "{{ $WATTLOOM_CRON_TIMEZONE }}"
    # Nights never overlap, and missed ones do not queue up.
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
      grace_period_seconds: 300

  - name: ad-hoc
    entrypoint: deployments.served.ad_hoc
    work_pool: *pool

  - name: sample
    entrypoint: deployments.served.sample
    work_pool: *pool

  - name: backtest
    entrypoint: deployments.served.backtest
    work_pool: *pool
