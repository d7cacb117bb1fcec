"""Tells the user of failed and crashed runs, through a Prefect automation."""

import logging
from contextlib import suppress
from typing import cast
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import UUID

from apprise import Apprise
from prefect.blocks.notifications import SlackWebhook
from prefect.client.orchestration import SyncPrefectClient
from prefect.events.actions import SendNotification
from prefect.events.schemas.automations import AutomationCore, EventTrigger
from prefect.events.schemas.events import ResourceSpecification
from pydantic import SecretStr

from trendcast.errors import TrendcastError

NAME = "trendcast-failures"
_SUBJECT = "A trendcast run failed"
_BODY = "{{ flow_run.name }} is {{ flow_run.state.name }}: {{ flow_run.state.message }}"


def apprise_url(url: str) -> SecretStr:
    """The URL as Apprise takes it. A web address of no service that it knows gets a JSON POST."""
    logging.getLogger("apprise").disabled = True  # its complaints quote the URL
    with suppress(ValueError):
        parts = urlsplit(url)
        candidates = [url]
        if parts.scheme in ("http", "https"):
            # Apprise keeps the query for itself, apart from names that start with a dash.
            query = urlencode([(f"-{name}", value) for name, value in parse_qsl(parts.query)])
            candidates.append(parts._replace(scheme=parts.scheme.replace("http", "json"), query=query).geturl())
        for candidate in candidates:
            if Apprise.instantiate(candidate):
                return SecretStr(candidate)
    raise TrendcastError("--notify needs a webhook's https:// address, or a URL that Apprise knows.")


def set_notification(client: SyncPrefectClient, deployment: UUID, url: SecretStr | None) -> None:
    """Replace what an earlier start set up. With no URL, remove it."""
    for automation in client.read_automations_by_name(NAME):
        client.delete_automation(automation.id)
    with suppress(ValueError):  # there was none
        SlackWebhook.delete(NAME)
    if url is None:
        return
    block = cast(UUID, _block(url).save(NAME))
    trigger = EventTrigger(
        expect={"prefect.flow-run.Failed", "prefect.flow-run.Crashed"},
        match_related=ResourceSpecification({"prefect.resource.id": f"prefect.deployment.{deployment}"}),
    )
    action = SendNotification(block_document_id=block, subject=_SUBJECT, body=_BODY)
    client.create_automation(AutomationCore(name=NAME, trigger=trigger, actions=[action]))


def send_now(url: SecretStr, body: str) -> None:
    _block(url).notify(body, _SUBJECT)


def _block(url: SecretStr) -> SlackWebhook:
    # Despite its name, this block hands any URL to Apprise. Unlike the custom webhook block, it does
    # not put the URL in the server's log when a delivery fails.
    return SlackWebhook(url=url, notify_type="failure")
