"""Where `serve` listens, and the secrets and certificate that `--lan` needs."""

import errno
import ipaddress
import json
import secrets
import socket
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from companion.web.address import LOOPBACK, Keys
from drivers.files import write_privately
from drivers.refusal import Refusal

CERTIFICATE_DAYS = 800
"""Apple's systems refuse a certificate that lasts longer than 825 days."""


def listen(port: int, lan: bool, flag: str, *, or_any: bool = False) -> socket.socket:
    # The protocol is named because asyncio turns off Nagle's algorithm only for sockets that say they are TCP.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":  # There it would let two programs share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("0.0.0.0" if lan else LOOPBACK, port))
        listener.listen(512)
    except OSError as error:
        listener.close()
        if or_any:
            return listen(0, lan, flag)
        cause = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        cure = f"Choose another with {flag}."
        if "mqtt" in flag:
            cure += f" If a broker is running there, use it with --broker mqtt://localhost:{port}."
        raise Refusal(f"Port {port} {cause}. {cure}", reason="in_use") from None
    return listener


def lan_address() -> str:
    """This computer's address on its network. Connecting a UDP socket only picks a route: nothing is sent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
            return str(probe.getsockname()[0])
        except OSError:
            pass
    try:
        return socket.gethostbyname(socket.gethostname())
    except OSError:
        return LOOPBACK


def keys_for(data: Path) -> Keys:
    """Kept from one run to the next, so that phones come back by themselves. Delete the file to change them."""
    path = data / "keys.json"
    try:
        keys = Keys(**json.loads(path.read_text(encoding="utf-8")))
        if all(isinstance(key, str) and key.isascii() and len(key) >= 8 for key in (keys.join, keys.host)):
            return keys
    except (OSError, ValueError, TypeError):
        pass
    keys = Keys(secrets.token_hex(10), secrets.token_hex(10))
    write_privately(path, json.dumps(vars(keys)))
    return keys


def certificate_for(data: Path, address: str) -> Path:
    """A self-signed certificate and its key in one file, made on first use. A phone's camera works only over https."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    path, now, ip = data / "certificate.pem", datetime.now(UTC), ipaddress.ip_address(address)
    try:
        old = x509.load_pem_x509_certificate(path.read_bytes())
        names = old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if old.not_valid_after_utc > now + timedelta(days=1) and ip in names.get_values_for_type(x509.IPAddress):
            return path
    except (OSError, ValueError, x509.ExtensionNotFound):
        pass
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "doubledice")])
    places = [x509.IPAddress(ip), x509.IPAddress(ipaddress.ip_address(LOOPBACK)), x509.DNSName("localhost")]
    lifetime = now - timedelta(days=1), now + timedelta(days=CERTIFICATE_DAYS)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *lifetime)
        .add_extension(x509.SubjectAlternativeName(places), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_privately(path, (certificate.public_bytes(pem) + private).decode())
    return path
