#include "import/tiled/cells.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/text.h"

namespace myriad::tiled {
namespace {

static_assert(std::endian::native == std::endian::little, "ids are copied as Tiled stores them");

Refusal refusal_at(const Element& holder, size_t offset, std::string_view cause) {
  if (holder.data_line == 0) return holder.refusal(cause);
  const size_t line = holder.data_line + std::ranges::count(holder.text("data").substr(0, offset), '\n');
  return Refusal(fmt::format("{}:{}: {}", *holder.file, line, cause));
}

Refusal wrong_count(const Element& holder, size_t found, size_t count) {
  return holder.refusal(fmt::format("this {} holds {} tiles, but its size calls for {}", holder.tag, found, count));
}

Refusal inflates_too_far(const Element& holder, size_t count) {
  return holder.refusal(
      fmt::format("the data inflates past the limit of {} tiles that the {}'s size sets", count, holder.tag));
}

std::vector<uint32_t> from_csv(const Element& holder, size_t count) {
  const std::string_view text = holder.text("data");
  std::vector<uint32_t> cells;
  cells.reserve(std::min(count, text.size() / 2 + 1));
  const auto blank = [&](size_t at) { return static_cast<uint8_t>(text[at]) <= ' '; };
  for (size_t at = 0;;) {
    while (at < text.size() && blank(at)) ++at;
    if (at == text.size()) return cells;
    const size_t start = at;
    while (at < text.size() && text[at] != ',' && !blank(at)) ++at;
    const auto gid = gid_in(text.substr(start, at - start));
    if (!gid) throw refusal_at(holder, start, bad_gid(text.substr(start, at - start)));
    if (cells.size() == count) {
      throw refusal_at(holder, start,
                       fmt::format("more than the {} tiles that the {}'s size calls for", count, holder.tag));
    }
    cells.push_back(*gid);
    while (at < text.size() && blank(at)) ++at;
    if (at < text.size() && text[at] == ',') ++at;
  }
}

std::vector<uint8_t> from_base64(const Element& holder) {
  static constexpr auto digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> table{};
    table.fill(64);
    for (uint8_t digit = 0; digit < 64; ++digit) table[static_cast<uint8_t>(alphabet[digit])] = digit;
    return table;
  }();
  std::string_view text = holder.text("data");
  text = text.substr(0, text.find_last_not_of("= \t\n") + 1);
  std::vector<uint8_t> bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  uint32_t held = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto letter = static_cast<uint8_t>(text[at]);
    if (letter <= ' ') continue;
    if (digits[letter] == 64)
      throw refusal_at(holder, at, fmt::format("found {}, expected base64", excerpt(text.substr(at, 1))));
    bits = bits << 6U | digits[letter];
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<uint8_t>(bits >> held));
  }
  return bytes;
}

// These two return the number of bytes written.
size_t inflate_zlib(const Element& holder, const std::vector<uint8_t>& packed, std::vector<uint32_t>& cells) {
  z_stream stream{};
  constexpr int zlib_or_gzip = 32;
  if (inflateInit2(&stream, MAX_WBITS + zlib_or_gzip) != Z_OK) throw holder.refusal("no memory to inflate the data");
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(cells.data());
  stream.avail_out = static_cast<uInt>(cells.size() * sizeof(uint32_t));
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status == Z_STREAM_END) return stream.total_out;
  if (status == Z_BUF_ERROR && stream.avail_in != 0) throw inflates_too_far(holder, cells.size());
  throw holder.refusal(status == Z_BUF_ERROR ? "the compressed data is cut short" : "the compressed data is damaged");
}

size_t inflate_zstd(const Element& holder, const std::vector<uint8_t>& packed, std::vector<uint32_t>& cells) {
  const size_t size = ZSTD_decompress(cells.data(), cells.size() * sizeof(uint32_t), packed.data(), packed.size());
  if (ZSTD_isError(size) == 0) return size;
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) throw inflates_too_far(holder, cells.size());
  throw holder.refusal("the compressed data is cut short or damaged");
}

std::vector<uint32_t> from_binary(const Element& holder, std::string_view compression, size_t count) {
  if (!compression.empty() && compression != "zlib" && compression != "gzip" && compression != "zstd") {
    throw holder.refusal(fmt::format("the compression is {}, expected zlib, gzip, zstd or none", excerpt(compression)));
  }
  const std::vector<uint8_t> bytes = from_base64(holder);
  std::vector<uint32_t> cells(count);
  const size_t size = compression.empty()     ? bytes.size()
                      : compression == "zstd" ? inflate_zstd(holder, bytes, cells)
                                              : inflate_zlib(holder, bytes, cells);
  if (size % sizeof(uint32_t) != 0) throw holder.refusal("the data is cut short in the middle of a tile");
  if (size / sizeof(uint32_t) != count) throw wrong_count(holder, size / sizeof(uint32_t), count);
  if (compression.empty()) std::memcpy(cells.data(), bytes.data(), size);
  return cells;
}

}  // namespace

std::optional<uint32_t> gid_in(std::string_view text) {
  // Some exporters write 7 as 7.0.
  if (text.ends_with(".0")) text.remove_suffix(2);
  const auto gid = number_in<int64_t>(text);
  // -1 is no flipped tile, but another editor's mark for an empty cell.
  if (!gid || *gid < INT32_MIN || *gid > UINT32_MAX || *gid == -1) return std::nullopt;
  return static_cast<uint32_t>(*gid);
}

std::string bad_gid(std::string_view text) {
  return fmt::format("found {}, expected a tile id from 0 to {}", excerpt(text), UINT32_MAX);
}

std::vector<uint32_t> decode_cells(const Element& holder, std::string_view encoding, std::string_view compression,
                                   size_t count) {
  if (!encoding.empty() && encoding != "csv" && encoding != "base64") {
    throw holder.refusal(fmt::format("the encoding is {}, expected csv, base64 or none", excerpt(encoding)));
  }
  if (encoding == "base64" && holder.cells.empty()) return from_binary(holder, compression, count);
  std::vector<uint32_t> cells = holder.cells.empty() ? from_csv(holder, count) : holder.cells;
  if (cells.size() != count) throw wrong_count(holder, cells.size(), count);
  return cells;
}

}  // namespace myriad::tiled
