"""The certificate for phones, whose browsers lend their cameras only over HTTPS."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from ssl import PROTOCOL_TLS_SERVER, SSLContext

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from paniclab_vision.store.disk.files import data_folder, write_atomically

_LASTS = timedelta(days=800)  # iOS refuses a certificate that lasts longer than 825 days.
_RENEWED_BEFORE = timedelta(days=7)  # It must not run out while a server is using it.
_HEAD = b"format: 1\n"


def certificate_for(addresses: Sequence[str]) -> Path:
    """Return the file of a certificate for these addresses. It is kept, so a phone warns once."""
    path = data_folder() / "certificate.pem"
    wanted = {*map(ip_address, ["127.0.0.1", *addresses])}
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        SSLContext(PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        covered = set(names.get_values_for_type(x509.IPAddress))
        if wanted <= covered and kept.not_valid_after_utc > datetime.now(UTC) + _RENEWED_BEFORE:
            return path
    key = ec.generate_private_key(ec.SECP256R1())
    begins = datetime.now(UTC) - timedelta(days=1)  # The phone's clock may be behind.
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Panic Lab Vision")])
    hosts = [x509.DNSName("localhost"), *map(x509.IPAddress, wanted)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(begins)
        .not_valid_after(begins + _LASTS)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_atomically(path, _HEAD + certificate.public_bytes(pem) + secret, private=True)
    return path
