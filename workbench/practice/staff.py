"""Accounts. An operator can do everything; a coach only reads, and only their own customers."""

import secrets
from functools import cache
from typing import Final

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from msgspec import structs

from pipelines.history.practice import Practice, read_practice
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.practice import Role, Staff, StaffRemoved, StaffSet
from pipelines.records.units import nfc
from workbench.inputs import one_line
from workbench.practice.ledger import locked_practice

PASSWORD_CHARACTERS: Final = (8, 256)
_HASHER: Final = PasswordHasher()


def find_staff(practice: Practice, name: str) -> Staff | None:
    """By name, in any letter case."""
    return next(
        (each for each in practice.staff.values() if name_key(each.name) == name_key(name)), None
    )


def name_key(name: str) -> str:
    return " ".join(nfc(name).casefold().split())


def staff_named(practice: Practice, name: str) -> Staff:
    if (staff := find_staff(practice, name)) is None:
        raise Refusal("staff_unknown", name=name)
    return staff


def add_staff(
    home: Home,
    name: str,
    role: Role,
    password: str,
    by: str,
    *,
    telegram_id: int | None = None,
    only_if_first: bool = False,
) -> Staff:
    """Adding the same account again changes nothing."""
    staff = Staff(
        id=secrets.token_hex(6),
        name=one_line(name, "name"),
        role=role,
        password_hash=_hashed(password),
        telegram_id=telegram_id,
    )
    with locked_practice(home, by) as (practice, record):
        if only_if_first and has_operator(practice):
            raise Refusal("link_invalid")
        if existing := find_staff(practice, staff.name):
            if existing.role == role and _matches(existing.password_hash, password):
                return existing
            raise Refusal("staff_exists", field="name", name=existing.name)
        record(StaffSet(staff=staff))
    return staff


def change_staff(
    home: Home,
    staff_id: str,
    by: str,
    *,
    role: Role,
    telegram_id: int | None,
    password: str | None = None,
) -> bool:
    """A new password also ends the account's logins. Returns whether anything changed."""
    password_hash = _hashed(password) if password is not None else None
    with locked_practice(home, by) as (practice, record):
        before = _staff(practice, staff_id)
        after = structs.replace(
            before,
            role=role,
            telegram_id=telegram_id,
            password_hash=password_hash or before.password_hash,
        )
        if role != "operator":
            _require_another_operator(practice, before)
        if after != before:
            record(StaffSet(staff=after))
    return after != before


def remove_staff(home: Home, staff_id: str, by: str) -> None:
    with locked_practice(home, by) as (practice, record):
        if staff_id in practice.staff:
            _require_another_operator(practice, practice.staff[staff_id])
            record(StaffRemoved(staff_id=staff_id))


def authenticate(home: Home, name: str, password: str) -> Staff | None:
    """An unknown name takes as long as a wrong password, so that it does not give itself away."""
    staff = find_staff(read_practice(home), name)
    is_right = _matches(staff.password_hash if staff else _decoy_hash(), password)
    return staff if is_right else None


def has_operator(practice: Practice) -> bool:
    return any(each.role == "operator" for each in practice.staff.values())


def _staff(practice: Practice, staff_id: str) -> Staff:
    if staff_id not in practice.staff:
        raise Refusal("staff_unknown", name=staff_id)
    return practice.staff[staff_id]


def _require_another_operator(practice: Practice, leaving: Staff) -> None:
    if [each for each in practice.staff.values() if each.role == "operator"] == [leaving]:
        raise Refusal("last_operator", field="role", name=leaving.name)


def _hashed(password: str) -> str:
    fewest, most = PASSWORD_CHARACTERS
    if not fewest <= len(password) <= most:
        raise Refusal("password_length", field="password", fewest=fewest, most=most)
    return _HASHER.hash(_as_bytes(password))


def _matches(password_hash: str, password: str) -> bool:
    try:
        return _HASHER.verify(password_hash, _as_bytes(password))
    except VerificationError:
        return False


def _as_bytes(password: str) -> bytes:
    """Composed, since the same Hangul can arrive in two forms from two keyboards."""
    return nfc(password).encode(errors="replace")


@cache
def _decoy_hash() -> str:
    return _HASHER.hash(secrets.token_hex())
