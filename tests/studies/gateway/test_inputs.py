import gzip
import json
from collections import Counter

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1
from hypothesis import given
from hypothesis import strategies as st

from cipherwatt.lab.net import certificates
from cipherwatt.lab.net.payloads import json_payload
from support.studies import plan


@given(st.integers(32, 5000), st.integers(0, 99))
def test_a_payload_is_json_of_the_exact_size_and_follows_its_seed(size, seed):
    payload = json_payload(size, seed)
    assert len(payload) == size
    assert set(json.loads(payload)) == {"readings", "token"}
    assert payload == json_payload(size, seed) != json_payload(size, seed + 1)


def test_the_largest_payload_compresses_as_the_papers_did():
    assert len(gzip.compress(json_payload(131072, 1), 6)) / 131072 == pytest.approx(0.58, abs=0.01)


def test_certificates_are_valid_and_the_same_for_a_seed():
    def make():
        keys = certificates.rsa_key.__wrapped__(1024, 1), certificates.ec_key(SECP256R1(), 1)
        return [certificates.certificate_pem(key) for key in keys]

    assert make() == make()
    for pem, bits in zip(make(), (1024, 256), strict=True):
        certificate = x509.load_pem_x509_certificate(pem)
        certificate.verify_directly_issued_by(certificate)
        assert certificate.public_key().key_size == bits


def test_the_paper_grid_is_the_papers():
    loads = [cell.params for cell in plan("gateway", "paper") if cell.params["test"] == "load"]
    assert Counter(load["requests_per_client"] for load in loads) == {200: 1092}
