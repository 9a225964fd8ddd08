"""Whom a connection to another machine trusts."""

import os
import ssl

import certifi
import truststore


def trusted() -> ssl.SSLContext:
    """The usual certificates and the system's, where a company that inspects TLS puts its own."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(os.getenv("SSL_CERT_FILE") or certifi.where())
    return context
