"""Writes keys and certificates of a chosen age for fleet.ts, and on first use the CA's own."""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


def name(common_name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])


def write_pair(paths, days_left, signer=None):
    key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    certificate = x509.CertificateBuilder(
        issuer_name=name("ca"),
        subject_name=name("client" if signer else "ca"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=30),
        not_valid_after=now + timedelta(days=days_left),
    ).sign(signer or key, hashes.SHA256())
    Path(paths["key"]).parent.mkdir(parents=True, exist_ok=True)
    # The key goes first, as it does in Salt: a key newer than its certificate means a broken renewal.
    Path(paths["key"]).write_bytes(
        key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    Path(paths["certificate"]).write_bytes(certificate.public_bytes(PEM))


request = json.load(sys.stdin)
authority_key = Path(request["authority"]["key"])
if not authority_key.exists():
    write_pair(request["authority"], 365)
for pair in request["pairs"]:
    write_pair(pair, pair["daysLeft"], serialization.load_pem_private_key(authority_key.read_bytes(), None))
json.dump(None, sys.stdout)
