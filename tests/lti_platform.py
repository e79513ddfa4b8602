"""A learning platform on loopback. Its messages are made and checked by lti1p3platform."""

import json
import threading
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

ROLES = "http://purl.imsglobal.org/vocab/lis/v2/"
STUDENT = f"{ROLES}membership#Learner", f"{ROLES}institution/person#Instructor"
INSTRUCTOR = (f"{ROLES}membership#Instructor",)


@cache
def key_pair(_name):
    key, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return private.decode(), public.decode()


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Platform(LTI1P3PlatformConfAbstract):
    """Its pages are on localhost and the tool on 127.0.0.1, so that a browser takes them for two sites."""

    def init_platform_config(self, tool):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Pages)
        self._server.platform, self.returned = self, []
        self.site = f"http://localhost:{self._server.server_port}"
        self.keys_url = f"http://127.0.0.1:{self._server.server_port}/keys"
        self._registration = (
            Registration()
            .set_iss("https://lms.example")
            .set_client_id("quoth")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
        )
        self.use_key("first")
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def get_registration_by_params(self):
        return self._registration

    def close(self):
        self._server.shutdown()

    def use_key(self, name):
        private, public = key_pair(name)
        self._registration.set_platform_private_key(private).set_platform_public_key(public)

    def login_url(self, course, roles=STUDENT, **more):
        """`more` may have `linking`, `custom`, `claims`, `life_s`, or the name of a `forged` key."""
        login = _Login(None, self)
        login.set_lti_message_hint(json.dumps({"course": course, "roles": roles, **more}))
        return login.initiate_login("somebody")

    def launch_form(self, authorisation_url):
        request = dict(parse_qsl(urlsplit(authorisation_url).query))
        wanted = json.loads(request["lti_message_hint"])
        launch = _Launch(SimpleNamespace(get_data=request), self)
        launch.set_user_data("somebody", wanted["roles"], "Sam Sample", "sam@lms.example")
        launch.set_resource_link_claim("link")
        launch.set_launch_context_claim(wanted["course"])
        launch.set_custom_parameters_claim(wanted.get("custom", {}))
        launch.set_extra_claims(wanted.get("claims", {}))
        launch.set_id_token_expiration(wanted.get("life_s", 60))
        if wanted.get("linking"):
            launch.set_dl(f"{self.site}/return", accept_types={"ltiResourceLink"})
        own = self._registration.get_platform_private_key()
        self._registration.set_platform_private_key(key_pair("forged")[0] if wanted.get("forged") else own)
        try:
            return launch.lti_launch()
        finally:
            self._registration.set_platform_private_key(own)


class _Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, (_, _, path, query, _) = self.server.platform, urlsplit(self.path)
        if path == "/keys":
            self._send(json.dumps(platform.get_jwks()), "application/json")
        elif path == "/authorise":
            form = platform.launch_form(self.path)
            fields = "".join(f'<input name={name} value="{form[name]}">' for name in ("state", "id_token"))
            self._send(
                f"<form method=post action={form['launch_url']}>{fields}"
                "<script>document.forms[0].submit()</script>"
            )
        else:
            self._send(
                f'<iframe width=1200 height=680 src="{escape(dict(parse_qsl(query)).get("frame", ""))}">'
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        self.server.platform.returned += self.server.platform.validate_deeplinking_resp(form)
        self._send("<p>Linked")

    def _send(self, body, kind="text/html"):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
