# `wattloom serve` serves these deployments, and `wattloom provision` puts them on a process work
# pool whose workers have Wattloom installed. Both take the schedule from the config.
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
      grace_period_seconds: 300  # after which a run that died frees its place

  - name: ad-hoc
    entrypoint: deployments.served.ad_hoc
    work_pool: *pool

  - name: sample
    entrypoint: deployments.served.sample
    work_pool: *pool

  - name: backtest
    entrypoint: deployments.served.backtest
    work_pool: *pool
