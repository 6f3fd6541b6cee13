"""The key bundle that the server gives out when a device is registered."""

import json
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Bundle:
    handle: bytes
    key_version: int
    key: bytes = field(repr=False)
    url: str
    topic_prefix: str
    username: str | None
    password: str | None = field(repr=False)
    ca: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, with the cause, for a bundle that this device cannot use."""
        try:
            fields = json.loads(text)
            for name, wanted in ("format", "twinseal-bundle"), ("version", 1), ("suite", "ascon-aead128"):
                if fields[name] != wanted:
                    raise ValueError(f"its {name} is {fields[name]}, and this device needs {wanted}")
            broker = fields["broker"]
            bundle = cls(
                handle=bytes.fromhex(fields["handle"]),
                key_version=fields["keyVersion"],
                key=bytes.fromhex(fields["key"]),
                url=broker["url"],
                topic_prefix=broker["topicPrefix"],
                username=broker.get("username"),
                password=broker.get("password"),
                ca=broker.get("ca"),
            )
        except KeyError as error:
            raise ValueError(f"it has no {error}") from None
        except (TypeError, json.JSONDecodeError):
            raise ValueError("it is not a key bundle") from None
        if (len(bundle.handle), len(bundle.key)) != (8, 16):
            raise ValueError("its handle must have 8 bytes, and its key 16")
        return bundle

    def topic(self, way: str) -> str:
        handle = self.handle.hex()
        return f"{self.topic_prefix}/{handle[:2]}/{handle}/{way}"
