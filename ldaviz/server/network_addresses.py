"""The URLs at which other devices can reach this server, found without network traffic."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
import streamlit as st

_WILDCARD_ADDRESSES = ("", "0.0.0.0", "::")
# Interfaces of containers, virtual machines and VPNs, which a phone cannot reach.
_VIRTUAL_INTERFACE_PREFIXES = tuple("br- bridge docker tailscale tun utun veth virbr vm wg".split())


def get_base_path() -> str:
    """Return `server.baseUrlPath` between slashes, such as "/" or "/lda/"."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}/" if path else "/"


def get_public_urls(client_url: str = "") -> list[str]:
    """Return the app's base URLs for other devices, the most likely first.

    `client_url` is the base URL in the requesting browser, and is preferred unless it is local. The
    list is empty if the server listens only on the loopback interface.
    """
    if _is_public_host(urlsplit(client_url).hostname):
        return [client_url]
    configured_host = st.get_option("browser.serverAddress")
    bound_address = st.get_option("server.address") or ""
    if _is_public_host(configured_host):
        hosts = [configured_host]
    elif bound_address in _WILDCARD_ADDRESSES:
        hosts = _list_interface_addresses()
    else:
        hosts = [bound_address] if _is_public_host(bound_address) else []
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    port = st.get_option("browser.serverPort")
    hosts = [f"[{host}]" if ":" in host else host for host in hosts]
    return [f"{scheme}://{host}:{port}{get_base_path()}" for host in hosts]


def _list_interface_addresses() -> list[str]:
    """Return the public IPv4 addresses of the active interfaces, physical ones first."""
    active_names = [name for name, stats in psutil.net_if_stats().items() if stats.isup]
    active_names.sort(key=lambda name: name.lower().startswith(_VIRTUAL_INTERFACE_PREFIXES))
    addresses = psutil.net_if_addrs()
    return [
        entry.address
        for name in active_names
        for entry in addresses.get(name, [])
        if entry.family == socket.AF_INET and _is_public_host(entry.address)
    ]


def _is_public_host(host: str | None) -> bool:
    """Return whether `host` can be reached from another device."""
    if not host or host.rpartition(".")[2] == "localhost" or host.startswith("unix:"):
        return False
    try:
        address = ip_address(host)
    except ValueError:  # a DNS name
        return True
    return not (address.is_loopback or address.is_unspecified or address.is_link_local)
