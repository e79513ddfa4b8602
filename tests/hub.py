"""A stand-in for the Hugging Face hub, on this computer alone."""

import hashlib
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def hub(locate):
    """Its address, and the requests that it gets. `locate(model, revision, file)` gives the file to send."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.command, self.path, self.headers["User-Agent"]))
            model, _, wanted = self.path[1:].partition("/resolve/")
            revision, name = wanted.split("/")
            file = locate(model, revision, name)
            with file.open("rb") as content:
                etag = hashlib.file_digest(content, "sha256").hexdigest()
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
            self.send_header("ETag", etag)
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            return file

        def do_GET(self):
            with self.do_HEAD().open("rb") as content:
                shutil.copyfileobj(content, self.wfile)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
