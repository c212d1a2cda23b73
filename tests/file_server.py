"""A plain file server, with the site under a sub-path. A test can slow, cut or stop it."""

import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/course/seqlab"


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.directory = str(self.server.folder)
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/elsewhere")

    def do_GET(self):
        if not self.server.is_down:
            self.server.asked.append(self.path.removeprefix(SUB_PATH + "/"))
            with suppress(ConnectionError):  # the visitor has left
                super().do_GET()

    def copyfile(self, source, out):
        body = source.read()
        out.write(body[: len(body) // 2])
        if self.path.endswith(".pack"):
            self.server.packs_may_end.wait()
        if not (self.server.cut and self.server.cut in self.path):
            out.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


class FileServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.asked = folder, []
        self.address = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.is_down = False  # hang up on every request
        self.cut = None  # hang up halfway through each file that has this in its name
        self.packs_may_end = threading.Event()  # while it is clear, packs stall halfway
        self.packs_may_end.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.packs_may_end.set()
        self.shutdown()
        self.server_close()
