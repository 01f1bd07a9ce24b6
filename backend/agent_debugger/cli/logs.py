"""The process's log. One formatter takes the secrets out of every line, a traceback's or a library's too."""

import logging
import sys
import threading

from agent_debugger.access.config import Config
from agent_debugger.access.secrecy import keep_login_secret, keep_secret, without_secrets

log = logging.getLogger(__name__)

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}


def start_logging(config: Config) -> None:
    keep_secret(config.encryption_key, config.new_encryption_key, config.model_key)
    keep_secret(config.admin_token, config.ingest_token, config.token)
    for url in (config.model_url, config.url, config.debugger_url, config.store_url):
        keep_login_secret(url)
    level = _LEVELS[config.log_level]
    logging.getLogger("agent_debugger").setLevel(level)
    if level == logging.DEBUG:
        logging.getLogger("uvicorn").setLevel(logging.INFO)
    if logging.getLogger().handlers:  # A program that embeds us has its own log.
        return
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING))
    logging.captureWarnings(True)
    sys.excepthook = lambda *failure: log.error("This is a fault in agent-debugger.", exc_info=failure)
    threading.excepthook = lambda failure: log.error("A thread failed.", exc_info=failure.exc_value)


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))
