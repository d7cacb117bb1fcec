"""A plan as a job: its prices are in today's money, with dividends, unless the user says otherwise."""

from dataclasses import replace

from trendcast.options.groups import PlanOptions
from trendcast.running.jobs import Job


def has_plan(options: PlanOptions) -> bool:
    return bool(options["amount"] or options["monthly"])


def plan_job(job: Job) -> Job:
    """A file, a Series and the sample are taken as they are."""
    options = job.options.copy()
    if not options["sample"] and all(pick.file is None and pick.series is None for pick in job.picks):
        options["dividends"] = options["dividends"] is not False
        options["real"] = options["real"] is not False and options["cpi"] is None
    return replace(job, options=options)
