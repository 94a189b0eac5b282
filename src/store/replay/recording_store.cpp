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

// Empty if it cannot be read.
std::string read_file_part(const std::filesystem::path& file, uint64_t offset, size_t most_bytes) {
  std::string part(most_bytes, '\0');
  std::ifstream in(file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(offset)).read(part.data(), std::ssize(part));
  part.resize(static_cast<size_t>(in.gcount()));
  return part;
}

}  // namespace

void StoredRecording::describe(Describe<StoredRecording>& recording) {
  recording.field("name", &StoredRecording::name);
  recording.field("source", &StoredRecording::source);
  recording.field("size", &StoredRecording::size);
  recording.field("ended_at", &StoredRecording::ended_at);
}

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
    const std::string start = read_file_part(file.path(), 0, protocol::most_recording_header_bytes);
    const Result<protocol::RecordingHeader> header = protocol::read_recording_header(start);
    // One that cannot be read is offered to nobody, but it takes up room all the same.
    Item item = {file.path().filename().string(), header ? *header : protocol::RecordingHeader(),
                 read_source_of(file.path()), file.file_size(ignored)};
    count(item);
    names_.insert(item.name);
    by_age.emplace(file.last_write_time(ignored), std::move(item));
  }
  for (auto& [written_at, item] : by_age) items_.push_back(std::move(item));
  trim();
}

void RecordingStore::count(Item& item) {
  item.number = ++last_number_;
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
  names_.insert(item.name);
  ++unwritten_;
  arrival_.notify_one();
  return item.name;
}

void RecordingStore::put_copy(const StoredRecording& recording, std::string bytes) {
  const std::filesystem::path name = recording.name;
  const Result<protocol::RecordingHeader> header = protocol::read_recording_header(bytes);
  const std::scoped_lock lock(mutex_);
  if (!header || name.has_parent_path() || name.extension() != extension_ || !names_.insert(recording.name).second)
    return;
  Item& item = items_.emplace_back(Item{recording.name, *header, recording.source});
  item.in_memory = std::make_shared<const std::string>(std::move(bytes));
  ++unwritten_;
  arrival_.notify_one();
}

void RecordingStore::write(const Item& item, const std::string& bytes) const {
  const std::filesystem::path file = folder_ / item.name;
  if (!item.source.empty()) write_file(source_file_of(file), fmt::format("{} {}\n", source_version, item.source));
  write_file(file, bytes);
  if (item.unwritten) return;
  // A restart orders them by this.
  const std::chrono::sys_seconds ended_at{std::chrono::seconds(item.header.ended_at)};
  std::error_code ignored;
  std::filesystem::last_write_time(file, std::chrono::file_clock::from_sys(ended_at), ignored);
}

void RecordingStore::sort_in_copy() {
  const auto copy = first_unwritten();
  auto place = copy;
  while (place != items_.begin() && std::prev(place)->header.ended_at > copy->header.ended_at) --place;
  std::rotate(place, copy, std::next(copy));
}

void RecordingStore::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (arrival_.wait(lock, stop, [this] { return unwritten_ != 0; })) {
    const Item next = *first_unwritten();
    lock.unlock();
    const bool is_copy = next.unwritten == nullptr;
    auto bytes =
        is_copy ? next.in_memory : std::make_shared<const std::string>(protocol::write_recording(*next.unwritten));
    const size_t size = bytes->size();
    try {
      if (!folder_.empty()) write(next, *std::exchange(bytes, nullptr));
      lock.lock();
      *first_unwritten() = {next.name, next.header, next.source, size, nullptr, bytes};
      count(*first_unwritten());
      if (is_copy) sort_in_copy();
    } catch (const Refusal& refusal) {
      spdlog::error("a recording is lost: {}", refusal.what());
      remove_files(next.name);
      lock.lock();
      names_.erase(next.name);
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
    names_.erase(going->name);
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

uint64_t RecordingStore::last_number() {
  const std::scoped_lock lock(mutex_);
  return last_number_;
}

std::vector<StoredRecording> RecordingStore::stored_after(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  std::vector<StoredRecording> stored;
  for (const Item& item : items_) {
    if (item.number > number) stored.push_back({item.name, item.source, item.size, item.header.ended_at});
  }
  return stored;
}

std::string RecordingStore::read_part(const std::string& name, uint64_t offset, size_t most_bytes) {
  std::unique_lock lock(mutex_);
  const auto item = std::ranges::find(items_, name, &Item::name);
  if (item == items_.end() || offset >= item->size) return "";
  if (item->in_memory) return item->in_memory->substr(offset, most_bytes);
  lock.unlock();
  return read_file_part(folder_ / name, offset, most_bytes);
}

bool RecordingStore::has(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return names_.contains(name);
}

bool RecordingStore::is_writing() {
  const std::scoped_lock lock(mutex_);
  return unwritten_ != 0;
}

void RecordingStore::browse(
    const std::function<bool(const std::string&, const protocol::RecordingHeader&, const std::string&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (auto item = items_.rbegin(); item != items_.rend() && visit(item->name, item->header, item->source);) ++item;
}

}  // namespace myriad
