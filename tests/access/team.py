"""A server with an admin token, and the people who hold its other tokens."""

import httpx

ADMIN = "an-admin-token-that-nobody-could-guess"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Team:
    def __init__(self, server):
        self.server = server

    def token(self, role, name=None, **more):
        return self.server.post("/api/tokens", {"name": name or role, "role": role} | more)

    def member(self, role, name=None):
        return self.visitor(headers=bearer(self.token(role, name)["token"]))

    def visitor(self, **options):
        return httpx.Client(base_url=self.server.url, timeout=60, trust_env=False, verify=False, **options)

    def trail(self, **where):
        """Oldest first."""
        return self.server.http.get("/api/audit", params=where).raise_for_status().json()["entries"][::-1]
