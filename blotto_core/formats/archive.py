"""The members of a zip file, which an xlsx workbook is too."""

import io
import lzma
import unicodedata
import zipfile
import zlib
from contextlib import suppress

from blotto_core import limits
from blotto_core.errors import BlottoError

_UTF8_FLAG = 0x800
ZIP_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def member_name(member: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 without saying so, and with accents apart from their letters."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def unzip(data: bytes) -> dict[str, bytes]:
    """Each file's bytes by its name, within the limits on size and count."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if each.filename and not each.is_dir()]
            limits.UNPACKED_BYTES.check(sum(each.file_size for each in members))
            limits.ZIP_MEMBERS.check(len(members))
            # Reading no more than the declared size defeats a member that lies about it.
            return {
                member_name(each): archive.open(each).read(each.file_size + 1) for each in members
            }
    except BlottoError:
        raise
    except ZIP_DAMAGE:
        raise BlottoError(
            "this zip or workbook is damaged or has a password; save it again, with no password"
        ) from None
