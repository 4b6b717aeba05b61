"""Serves the built page on loopback, and drives it in Chromium."""

import functools
import http.server
import os
import shutil
import sys
import threading
import urllib.parse
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, TestCase  # noqa: E402

QUIET = (
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "disable-quic",
)


class Handler(http.server.SimpleHTTPRequestHandler):
    """It compresses nothing, like the plainest of file servers."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/events.bin" and self.server.lacks_table:
            self.send_error(404)
        else:
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def copyfile(self, source, output):
        if self.path == "/events.bin":
            output.write(source.read(500_000))
            output.flush()
            self.server.sends_whole_table.wait()
        shutil.copyfileobj(source, output)

    def log_message(self, *args):
        pass


class Server(http.server.ThreadingHTTPServer):
    def handle_error(self, *args):
        """A page that is left drops its downloads."""
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(*args)


class BrowserTest(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.server = Server(("127.0.0.1", 0), functools.partial(Handler, directory=BUILD / "web"))
        cls.server.sends_whole_table = threading.Event()
        threading.Thread(target=cls.server.serve_forever, daemon=True).start()
        cls.addClassCleanup(cls.server.server_close)
        cls.addClassCleanup(cls.server.shutdown)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in "headless", "disable-gpu", "disable-dev-shm-usage", *QUIET:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        cls.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        cls.addClassCleanup(cls.driver.quit)
        cls.driver.set_script_timeout(300)

    def setUp(self):
        super().setUp()
        self.server.requests = []
        self.server.lacks_table = False
        self.server.sends_whole_table.set()
        self.emulate()

    def tearDown(self):
        self.server.sends_whole_table.set()
        errors = [entry["message"] for entry in self.driver.get_log("browser")]
        self.assertEqual([error for error in errors if "events.bin" not in error], [])

    def emulate(self, width=1150, height=800, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def visit(self, address, table="loaded"):
        self.driver.get("about:blank")
        self.server.requests.clear()
        self.driver.get(address)
        self.until(lambda: "/events.bin" in self.server.requests)
        self.until(lambda: self.find("#table").get_attribute("data-state") == table)
        self.settle()

    def open(self, table="loaded", **question):
        fragment = urllib.parse.urlencode(question, doseq=True)
        self.visit(f"http://127.0.0.1:{self.server.server_port}/#{fragment}", table)

    def until(self, condition):
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.find("#answer").get_attribute("aria-busy") == "false")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def typed(self):
        return self.find("#text").get_property("value")

    def click(self, selector, label=""):
        next(e for e in self.find_all(selector) if label in e.text).click()
        self.settle()

    def paste(self, text, selector="#text"):
        self.driver.execute_script(
            "arguments[0].focus(); arguments[0].select()", self.find(selector)
        )
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})
        self.settle()

    def drop(self, path, selector="h1"):
        box = self.find(selector).rect
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            event = {"type": step, "x": box["x"] + 5, "y": box["y"] + 5, "data": data}
            self.driver.execute_cdp_cmd("Input.dispatchDragEvent", event)
