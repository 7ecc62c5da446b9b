"""A real name server on loopback, for the look-ups of e-mail domains."""

import socketserver
import struct
import threading

HAS_MX, NO_RECORDS, SERVFAIL, NXDOMAIN = (0, 1), (0, 0), (2, 0), (3, 0)  # the code, and how many records
_MX_OF_THE_NAME_ITSELF = b"\xc0\x0c" + struct.pack(">HHIHH", 15, 1, 60, 4, 10) + b"\xc0\x0c"


class NameServer(socketserver.UDPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.names = {"com": NO_RECORDS}
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        labels, end = [], 12
        while length := query[end]:
            labels.append(query[end + 1 : end + 1 + length].decode().lower())
            end += 1 + length
        name = ".".join(labels)
        self.server.asked.append(name)
        code, records = self.server.names.get(name, NXDOMAIN)
        header = query[:2] + struct.pack(">5H", 0x8180 | code, 1, records, 0, 0)
        connection.sendto(
            header + query[12 : end + 5] + _MX_OF_THE_NAME_ITSELF * records, self.client_address
        )
