"""A client of the editor's API."""

import http.client
import json
import subprocess
from urllib.parse import urlencode, urlsplit


class Editor:
    def __init__(self, tracelock, directory, *flags):
        self.directory = directory
        command = [tracelock, "serve", "--port", "0", *flags]
        self.process = subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE, text=True)
        self.url = urlsplit(self.process.stdout.readline().strip())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.url.port, timeout=60)
        connection.request(method, path, body and json.dumps(body), headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def get(self, endpoint, **query):
        response = self.request("GET", f"/api/{endpoint}?{urlencode(query)}")
        assert response.status == 200, response.text
        return json.loads(response.text)

    def change(self, action, status=200, **fields):
        response = self.request("POST", "/api/change", {"action": action, **fields}, {"X-RR-Request": "1"})
        assert response.status == status, response.text
        return json.loads(response.text)

    def on(self, id, action, status=200, **fields):
        return self.change(action, status, id=id, version=self.get("entity", id=id)["version"], **fields)

    def update(self, id, status=200, **changed):
        return self.on(id, "update", status, fields={**self.get("entity", id=id)["fields"], **changed})
