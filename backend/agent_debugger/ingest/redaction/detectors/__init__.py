"""The built-in detectors, by the names that the setting `redact` knows them by."""

from agent_debugger.ingest.redaction.detectors import card, email, phone, secrets

DETECTORS = {"secrets": secrets.RULES, "email": email.RULES, "phone": phone.RULES, "card": card.RULES}
