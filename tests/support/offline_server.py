"""Run `streamlit run` on the loopback interface. Block and print any external connection."""

import os
import socket
import sys

from streamlit.web.cli import main

_bind = socket.socket.bind


def block_external_connection(event, args):
    if event in ("socket.connect", "socket.sendto"):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if host != "127.0.0.1":
        print(f"EXTERNAL: {host}", flush=True)
        raise OSError("this test has no network")


os.environ["no_proxy"] = "*"  # a proxy on the loopback would hide a request
sys.addaudithook(block_external_connection)
socket.socket.bind = lambda self, address: _bind(self, ("127.0.0.1", address[1]))
main(["run", *sys.argv[1:]], "streamlit")
