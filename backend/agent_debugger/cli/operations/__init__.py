"""Internal. Backups, the encryption key, tokens and the audit trail."""
