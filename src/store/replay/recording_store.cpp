#include "store/replay/recording_store.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <fstream>
#include <iomanip>

#include "base/files.h"
#include "base/refusal.h"
#include "store/data_directory.h"

namespace myriad {
namespace {

// Beside a recording, so that the recording itself can be handed to anyone. It holds a version and the source.
constexpr std::string_view source_extension = ".source";
constexpr int source_version = 1;

std::filesystem::path source_file_of(std::filesystem::path recording) { return recording += source_extension; }

std::string read_source_of(const std::filesystem::path& recording) {
  int version = 0;
  std::string source;
  std::ifstream(source_file_of(recording)) >> version >> std::setw(256) >> source;
  return version == source_version ? source : "";
}

}  // namespace

RecordingStore::RecordingStore(std::filesystem::path folder, std::string extension, uint64_t most_bytes)
    : folder_(std::move(folder)), extension_(std::move(extension)), most_bytes_(most_bytes) {
  if (!folder_.empty()) scan_folder();
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

RecordingStore::~RecordingStore() = default;

void RecordingStore::scan_folder() {
  make_private_folder(folder_);
  std::multimap<std::filesystem::file_time_type, Item> by_age;
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder_, ignored)) {
    if (const std::filesystem::path subject = folder_ / file.path().stem();
        file.path().extension() == source_extension && subject.extension() == extension_ && !exists(subject, ignored)) {
      std::filesystem::remove(file.path(), ignored);
    }
    if (file.path().extension() != extension_ || !file.is_regular_file(ignored)) continue;
    std::string start(protocol::most_recording_header_bytes, '\0');
    std::ifstream in(file.path(), std::ios::binary);
    start.resize(static_cast<size_t>(in.read(start.data(), std::ssize(start)).gcount()));
    const Result<protocol::RecordingHeader> header = protocol::read_recording_header(start);
    // One that cannot be read is offered to nobody, but it takes up room all the same.
    Item item = {file.path().filename().string(), header ? *header : protocol::RecordingHeader(),
                 read_source_of(file.path()), file.file_size(ignored)};
    count(item);
    by_age.emplace(file.last_write_time(ignored), std::move(item));
  }
  for (auto& [written_at, item] : by_age) items_.push_back(std::move(item));
  trim();
}

void RecordingStore::count(const Item& item) {
  bytes_ += item.size;
  Usage& usage = usage_[item.source];
  usage.bytes += item.size;
  ++usage.recordings;
}

std::string RecordingStore::put(const std::string& stem, protocol::Recording recording, const std::string& source) {
  const std::scoped_lock lock(mutex_);
  const auto from_there =
      static_cast<size_t>(std::ranges::count(first_unwritten(), items_.end(), source, &Item::source));
  if (unwritten_ == most_unwritten || (!source.empty() && from_there == most_unwritten / 2)) {
    spdlog::error("{}{} is not kept: {} others are waiting for the disk", stem, extension_, unwritten_);
    return "";
  }
  Item& item = items_.emplace_back(Item{stem + extension_, recording.header, source});
  item.unwritten = std::make_shared<const protocol::Recording>(std::move(recording));
  ++unwritten_;
  arrival_.notify_one();
  return item.name;
}

void RecordingStore::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (arrival_.wait(lock, stop, [this] { return unwritten_ != 0; })) {
    const Item next = *first_unwritten();
    lock.unlock();
    auto bytes = std::make_shared<const std::string>(protocol::write_recording(*next.unwritten));
    const size_t size = bytes->size();
    try {
      if (!folder_.empty() && !next.source.empty())
        write_file(source_file_of(folder_ / next.name), fmt::format("{} {}\n", source_version, next.source));
      if (!folder_.empty()) write_file(folder_ / next.name, *std::exchange(bytes, nullptr));
      lock.lock();
      *first_unwritten() = {next.name, next.header, next.source, size, nullptr, bytes};
      count(*first_unwritten());
    } catch (const Refusal& refusal) {
      spdlog::error("a recording is lost: {}", refusal.what());
      remove_files(next.name);
      lock.lock();
      items_.erase(first_unwritten());
    }
    --unwritten_;
    trim();
  }
}

bool RecordingStore::exceeds_its_share(const Item& item) const {
  if (item.source.empty()) return false;
  const Usage& usage = usage_.at(item.source);
  return usage.bytes > most_bytes_ / shares || usage.recordings > most_recordings / shares;
}

void RecordingStore::trim() {
  while (items_.size() > unwritten_ + 1 && (bytes_ > most_bytes_ || items_.size() - unwritten_ > most_recordings)) {
    const auto newest = std::prev(first_unwritten());
    auto going = std::find_if(items_.begin(), newest, [this](const Item& item) { return exceeds_its_share(item); });
    if (going == newest) going = items_.begin();
    remove_files(going->name);
    bytes_ -= going->size;
    Usage& usage = usage_.at(going->source);
    usage.bytes -= going->size;
    if (--usage.recordings == 0) usage_.erase(going->source);
    items_.erase(going);
  }
}

void RecordingStore::remove_files(const std::string& name) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::remove(folder_ / name, ignored);
  std::filesystem::remove(source_file_of(folder_ / name), ignored);
}

std::shared_ptr<const std::string> RecordingStore::fetch(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto find = [&] { return std::ranges::find(items_, name, &Item::name); };
  if (find() == items_.end()) return nullptr;
  const Item item = *find();
  if (item.in_memory) return item.in_memory;
  if (auto lent = item.lent.lock()) return lent;
  lock.unlock();
  auto bytes = std::make_shared<const std::string>(item.unwritten ? protocol::write_recording(*item.unwritten)
                                                                  : read_file(folder_ / name, item.size));
  lock.lock();
  if (const auto kept = find(); kept != items_.end()) kept->lent = bytes;
  return bytes;
}

void RecordingStore::browse(
    const std::function<bool(const std::string&, const protocol::RecordingHeader&, const std::string&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (auto item = items_.rbegin(); item != items_.rend() && visit(item->name, item->header, item->source);) ++item;
}

}  // namespace myriad
