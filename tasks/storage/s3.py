"""A store in a bucket of S3, or of a server that speaks its protocol."""

import base64
import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import boto3
from boto3.s3.transfer import TransferConfig
from botocore import exceptions as boto
from botocore.config import Config

from schemas.errors import StoreError
from tasks.storage.folder import explain_os_error, replacing
from tasks.storage.store import SCRATCH, Store, scratch_name

if TYPE_CHECKING:
    from botocore.response import StreamingBody
    from mypy_boto3_s3 import S3Client

PART_BYTES = 16 * 2**20
DELETE_BATCH = 1000  # the protocol's limit

# Not `mimetypes`, whose answers differ from machine to machine.
_CONTENT_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".parquet": "application/vnd.apache.parquet",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}

_SET_KEYS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
_WRONG_KEYS = f"the server rejected the credentials; check {_SET_KEYS}"
_WRONG_REGION = "the bucket is in another region; set AWS_DEFAULT_REGION"
_REFUSALS = {
    "AccessDenied": "access is denied; use credentials that may list, read, write and delete there",
    "AuthorizationHeaderMalformed": _WRONG_REGION,
    "ExpiredToken": "the credentials have expired; renew them",
    "InvalidAccessKeyId": _WRONG_KEYS,
    "InvalidToken": _WRONG_KEYS,
    "NoSuchBucket": "the bucket does not exist; create it or correct its name",
    "PermanentRedirect": _WRONG_REGION,
    "RequestTimeTooSkewed": "this machine's clock is wrong; set it",
    "SignatureDoesNotMatch": _WRONG_KEYS,
}


class S3Store(Store):
    def __init__(self, location: str, *, endpoint: str | None = None) -> None:
        self._bucket, _, prefix = location.removeprefix("s3://").partition("/")
        if not re.fullmatch(r"[\w.-]+", self._bucket, re.ASCII):
            # Not quoted: a mistaken address may hold a key and a secret.
            raise StoreError(
                "The s3:// location names no valid bucket; write it as s3://bucket/prefix and "
                f"give credentials in {_SET_KEYS}."
            )
        self.location = f"s3://{self._bucket}"
        self._root = self._prefix(prefix.strip("/"))
        self.location = f"{self.location}/{self._root}".rstrip("/")
        self._endpoint = endpoint

    @cached_property
    def _client(self) -> "S3Client":
        config = Config(
            signature_version="s3v4",
            connect_timeout=2,
            read_timeout=30,  # a newly started SeaweedFS can stall a write for 13 s
            retries={"mode": "standard", "total_max_attempts": 3},
        )
        try:
            # A session of its own, because the default one is not safe across threads.
            return boto3.Session().client("s3", endpoint_url=self._endpoint, config=config)
        except ValueError:
            raise StoreError(
                f"{self.location}: the endpoint or region is not valid; give the endpoint "
                "(AWS_ENDPOINT_URL) as http(s)://host:port and check AWS_DEFAULT_REGION."
            ) from None

    def read_tagged(self, key: str) -> tuple[bytes, str] | None:
        with self._explained(f"read {key}"):
            found = self._get(key)
            return (found[0].read(), found[1]) if found else None

    def write(self, key: str, data: bytes) -> None:
        with self._explained(f"write {key}"):
            self._put(self._name(key), data)

    def write_if(self, key: str, data: bytes, tag: str | None) -> bool:
        condition = {"IfNoneMatch": "*"} if tag is None else {"IfMatch": tag}
        with self._explained(f"write {key}"):
            try:
                self._put(self._name(key), data, **condition)
            except boto.ClientError as error:
                status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
                # 409: another conditional write is under way. 404: the tagged version is gone.
                if status in (404, 409, 412) and _code(error) != "NoSuchBucket":
                    return False
                raise
        return True

    def upload(self, key: str, path: Path) -> None:
        name = self._name(key)
        with self._explained(f"write {key}"), path.open("rb") as file:
            if path.stat().st_size < PART_BYTES:
                self._put(name, file.read())
                return
            self._client.upload_fileobj(
                file,
                self._bucket,
                name,
                ExtraArgs={"ContentType": _content_type(name)},
                Config=TransferConfig(multipart_chunksize=PART_BYTES, max_concurrency=4),
            )

    def download(self, key: str, path: Path) -> None:
        with self._explained(f"copy {key} to {path}"):
            found = self._get(key)
            if found is None:
                raise self._missing(key)
            with closing(found[0]) as body, replacing(path) as file:
                shutil.copyfileobj(body, file)

    def keys(self, prefix: str) -> list[str]:
        return sorted(key for _, key, _ in self.listing(self._prefix(prefix)))

    def listing(self, start: str) -> list[tuple[datetime, str, str]]:
        """Return the time of writing, the key and the version tag of each key that starts so."""
        with self._explained("list files"):
            paginator = self._client.get_paginator("list_objects_v2")
            pages = paginator.paginate(Bucket=self._bucket, Prefix=self._root + start)
            items = [item for page in pages for item in page.get("Contents", [])]
        # A name that ends in a slash is a folder marker, which consoles make.
        return [
            (item["LastModified"], name.removeprefix(self._root), item["ETag"])
            for item in items
            if not (name := item["Key"]).endswith("/")
            and not PurePosixPath(name).name.startswith(SCRATCH)
        ]

    def folders(self, prefix: str) -> list[str]:
        # Not by Delimiter, with which SeaweedFS also lists folders whose keys are all deleted.
        start = self._prefix(prefix)
        below = (key.removeprefix(start) for key in self.keys(prefix))
        return sorted({key.partition("/")[0] for key in below if "/" in key})

    def delete(self, keys: Iterable[str]) -> None:
        names = [self._name(key) for key in keys]
        with self._explained("delete"):
            for start in range(0, len(names), DELETE_BATCH):
                batch = names[start : start + DELETE_BATCH]
                answer = self._client.delete_objects(
                    Bucket=self._bucket, Delete={"Objects": [{"Key": name} for name in batch]}
                )
                # The request as a whole succeeds even where single keys are refused.
                if refused := answer.get("Errors"):
                    cause = _refusal(refused[0].get("Code", ""))
                    raise StoreError(f"{self.location}: cannot delete: {cause}.")

    def check(self) -> None:
        probe = self._root + scratch_name()
        with self._explained("write"):
            self._put(probe, b"probe")
        with self._explained("delete"):
            self._client.delete_object(Bucket=self._bucket, Key=probe)

    def link(self, key: str) -> str:
        return f"{self.location}/{self._key(key)}"

    def _name(self, key: str) -> str:
        return self._root + self._key(key)

    def _get(self, key: str) -> "tuple[StreamingBody, str] | None":
        try:
            answer = self._client.get_object(Bucket=self._bucket, Key=self._name(key))
        except boto.ClientError as error:
            if _code(error) == "NoSuchKey":
                return None
            raise
        return answer["Body"], answer["ETag"]

    def _put(self, name: str, data: bytes, **condition: Any) -> None:
        digest = hashlib.md5(data, usedforsecurity=False).digest()
        self._client.put_object(
            Bucket=self._bucket,
            Key=name,
            Body=data,
            ContentMD5=base64.b64encode(digest).decode(),
            ContentType=_content_type(name),
            **condition,
        )

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except (boto.ClientError, boto.BotoCoreError, OSError) as error:
            # Not chained: boto's own text can quote a key id or an endpoint's password.
            raise StoreError(f"{self.location}: cannot {action}: {self._cause(error)}.") from None

    def _cause(self, error: Exception) -> str:
        match error:
            case boto.ClientError():
                return _refusal(_code(error))
            case boto.NoCredentialsError() | boto.PartialCredentialsError():
                return f"no complete credentials were found; set {_SET_KEYS}"
            case boto.ProfileNotFound():
                return "the AWS profile does not exist; check AWS_PROFILE"
            case boto.SSLError():
                return "the TLS handshake failed; check the endpoint's scheme, or set AWS_CA_BUNDLE"
            case boto.ConnectionError() | boto.HTTPClientError():
                url = str(error.kwargs.get("endpoint_url"))
                host = re.match(r"\w+://(?:[^/]*@)?([^/?]+)", url)
                return (
                    f"{host[1] if host else 'the server'} does not answer; check the network and "
                    "the endpoint (AWS_ENDPOINT_URL)"
                )
            case OSError():
                return explain_os_error(error)
        return f"the S3 client failed with {type(error).__name__}; check the AWS settings and retry"


def _code(error: boto.ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


def _refusal(code: str) -> str:
    return _REFUSALS.get(
        code, f"the server answered {code}; check the endpoint and the server's log"
    )


def _content_type(name: str) -> str:
    return _CONTENT_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
