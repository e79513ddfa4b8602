"""Deep linking: telling the platform which lecture or moment to put into its page."""

import hashlib
import os
import secrets
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from quoth.web.lti.launch import CLAIM, LINKING_CLAIM, VERSION, Launch

KEY_FILE = "lti-key.pem"
RESPONSE_LIFE_S = 300
MOMENT_PARAMETER = "quoth_moment"
"""The custom parameter of a link, which has the page's keys for its moment."""
SETTINGS = f"{LINKING_CLAIM}deep_linking_settings"


def make_key(library_folder: Path) -> None:
    """Quoth's own key, unless it has one. Only the file's owner can read it."""
    if not (path := library_folder / KEY_FILE).exists():
        pem = rsa.generate_private_key(public_exponent=65537, key_size=2048).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(pem)


class Signer:
    def __init__(self, library_folder: Path) -> None:
        self._path = library_folder / KEY_FILE

    @cached_property
    def _key(self) -> Any:
        return serialization.load_pem_private_key(self._path.read_bytes(), None)

    def public_keys(self) -> list[dict[str, Any]]:
        """As JSON Web Keys. There is none until a platform is registered."""
        if not self._path.exists():
            return []
        key = RSAAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        named = {"kid": hashlib.sha256(key["n"].encode()).hexdigest()[:16], "alg": "RS256", "use": "sig"}
        return [{name: key[name] for name in ("kty", "n", "e")} | named]

    def response(self, request: Launch, title: str, moment: str) -> str:
        """The signed answer to a deep linking request: one link, which launches at `moment`."""
        platform, settings, now = request.login.platform, request.claim(SETTINGS), int(time.time())
        link = {"type": "ltiResourceLink", "title": title, "url": request.login.launch_url}
        claims = {
            "iss": platform.client_id,
            "aud": platform.issuer,
            "iat": now,
            "exp": now + RESPONSE_LIFE_S,
            "nonce": secrets.token_urlsafe(),
            f"{CLAIM}deployment_id": request.claims[f"{CLAIM}deployment_id"],
            f"{CLAIM}message_type": "LtiDeepLinkingResponse",
            f"{CLAIM}version": VERSION,
            f"{LINKING_CLAIM}content_items": [link | {"custom": {MOMENT_PARAMETER: moment}}],
        } | ({f"{LINKING_CLAIM}data": settings["data"]} if "data" in settings else {})
        return jwt.encode(claims, self._key, "RS256", headers={"kid": self.public_keys()[0]["kid"]})
