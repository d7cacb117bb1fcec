"""Servers on 127.0.0.1: one that answers as Yahoo's chart service does, and a webhook."""

import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np
import pandas as pd
import trustme

MARKETS = {"ODD": ("Europe/Athens", "???", "EUR", 10), "^AXJO": ("Australia/Sydney", "ASX", "AUD", 10)}
NEW_YORK = "America/New_York", "SNP", "USD", 9.5
OTHER_HOSTS = "www.ecb.europa.eu stats.bis.org fred.stlouisfed.org cdn.cboe.com raw.githubusercontent.com".split()
FAULTS = {
    "rate limit": (429, "Too Many Requests"),
    "gateway": (502, "<h1>Bad gateway</h1>"),
    "server error": (500, '{"chart": {"result": null, "error": {"code": "Internal", "description": "Oops"}}}'),
    "maintenance": (200, "Will be right back"),
    "cut short": (200, '{"chart": {"result": [{"me'),
    "no result": (200, '{"chart": {"result": null, "error": null}}'),
    "empty result": (200, '{"chart": {"result": [], "error": null}}'),
}


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Loopback(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, text=""):
        body = text if isinstance(text, bytes) else text.encode()
        self.send_response(status)
        self.send_header("Set-Cookie", "A3=test; Domain=.yahoo.com; Path=/; Max-Age=86400")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Webhook(Loopback):
    def __init__(self):
        super().__init__(WebhookHandler)
        self.received, self.status = [], 200


class WebhookHandler(Handler):
    def do_POST(self):
        self.server.received.append((self.path, self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.reply(self.server.status)


class TunnelHandler(Handler):
    def do_CONNECT(self):
        """The tunnel ends here: nothing is forwarded."""
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with suppress(OSError), self.server.tls.wrap_socket(self.connection, server_side=True) as inside:
            YahooHandler(inside, self.client_address, self.server)


class YahooHandler(Handler):
    def do_GET(self):
        url = urlsplit(self.path)
        symbol = unquote(url.path.partition("/finance/chart/")[2])
        if self.headers["Host"] in OTHER_HOSTS:
            self.reply(*self.server.table(self.headers["Host"] + self.path))
        elif symbol:
            self.reply(*self.server.chart(symbol, {name: value for name, (value,) in parse_qs(url.query).items()}))
        elif "/finance/quote" in url.path:
            self.reply(404, "{}")
        else:
            self.reply(200, "crumb")


class FakeYahoo(Loopback):
    def __init__(self, folder):
        super().__init__(TunnelHandler)
        authority, self.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("*.yahoo.com", "*.finance.yahoo.com", *OTHER_HOSTS).configure_cert(self.tls)
        authority.cert_pem.write_to_path(trusted := str(folder / "authority.pem"))
        self.environment = {"https_proxy": self.address, "HTTPS_PROXY": self.address}
        self.environment |= dict.fromkeys(["CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"], trusted)
        self.reset()

    def reset(self):
        self.closes, self.requests, self.fault, self.faulty_requests = {}, [], None, np.inf
        self.paused, self.waiting = threading.Event(), threading.Event()
        self.tables, self.table_requests = {}, []  # the other hosts' files, by a part of their address
        self.meta, self.dividends = {}, {}  # by symbol: fields to replace; amounts by ex-date
        self.events = {}  # by symbol: the reply's other events, as Yahoo spells them
        self.bytes_sent = 0

    def table(self, address):
        self.table_requests.append(address)
        return next(((200, body) for part, body in self.tables.items() if part in address), (503, ""))

    def chart(self, symbol, query):
        while self.paused.is_set():
            self.waiting.set()
            time.sleep(0.05)
        self.requests.append(symbol)
        if self.fault and len(self.requests) <= self.faulty_requests:
            return FAULTS[self.fault]
        if symbol.startswith("HOLLOW"):
            empty = {"meta": {"exchangeName": "YHD", "instrumentType": "MUTUALFUND"}, "indicators": {"quote": [{}]}}
            return 200, json.dumps({"chart": {"result": [empty], "error": None}})
        start, end = int(query.get("period1", 0)), int(query.get("period2", 3 * 10**9))
        if symbol not in self.closes:
            return 404, _failure("No data found, symbol may be delisted")
        if end - start > 100 * 365 * 86_400:
            return 422, _failure("Only 100 years worth of day granularity data are allowed per request")
        zone, exchange, currency, hour = MARKETS.get(symbol, NEW_YORK)
        closes = self.closes[symbol]
        opens = (closes.index + pd.Timedelta(hours=hour)).tz_localize(zone).as_unit("s").asi8
        session = {"start": int(opens[-1]), "end": int(opens[-1]) + 23_400, "timezone": "", "gmtoffset": 0}
        meta = {
            "longName": f"The {symbol} index",
            "currency": currency,
            "exchangeName": exchange,
            "exchangeTimezoneName": zone,
            "instrumentType": "INDEX",
            "firstTradeDate": int(opens[0]),
            "currentTradingPeriod": {"regular": session},
        } | self.meta.get(symbol, {})
        asked = (opens >= start) & (opens < end)
        prices = [None if np.isnan(price) else price for price in closes[asked]]
        bars = dict.fromkeys(("open", "high", "low", "close"), prices) | {"volume": [1] * len(prices)}
        result = {"meta": meta, "timestamp": opens[asked].tolist(), "indicators": {"quote": [bars]}}
        if symbol in self.dividends:
            paid = self.dividends[symbol].reindex(closes.index)[asked].set_axis(opens[asked]).dropna()
            result["events"] = {"dividends": {str(at): {"amount": sum_, "date": at} for at, sum_ in paid.items()}}
        result["events"] = result.get("events", {}) | self.events.get(symbol, {})
        body = json.dumps({"chart": {"result": [result], "error": None}})
        self.bytes_sent += len(body)
        return 200, body


def _failure(description):
    return json.dumps({"chart": {"result": None, "error": {"code": "Error", "description": description}}})
