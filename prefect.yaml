# For a Prefect server or Prefect Cloud with a process worker; see docs/operations.md.
# `trendcast serve` does not use this file.
name: trendcast

# The worker has trendcast installed, so there is no code to pull. Each run starts in this folder,
# which holds the watchlist, and keeps data/ and reports/ from one run to the next.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $TRENDCAST_HOME }}"

deployments:
  - name: daily
    entrypoint: trendcast_flows.flow.trend_forecast
    work_pool:
      name: trendcast
    schedules:
      - cron: "0 18 * * 1-5"
        timezone: America/New_York
        parameters:
          require_fresh: true
