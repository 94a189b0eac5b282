#include "store/shelf.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "import/files.h"
#include "import/refusal.h"
#include "store/data_directory.h"

namespace myriad {

Shelf::Shelf(std::filesystem::path folder, std::string extension, uint64_t most_bytes)
    : folder_(std::move(folder)), extension_(std::move(extension)), most_bytes_(most_bytes) {
  if (!folder_.empty()) take_stock();
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

Shelf::~Shelf() = default;

void Shelf::take_stock() {
  make_private_folder(folder_);
  std::multimap<std::filesystem::file_time_type, Item> by_age;
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder_, ignored)) {
    if (file.path().extension() != extension_ || !file.is_regular_file(ignored)) continue;
    std::string start(protocol::most_heading_bytes, '\0');
    std::ifstream in(file.path(), std::ios::binary);
    start.resize(static_cast<size_t>(in.read(start.data(), std::ssize(start)).gcount()));
    const Result<protocol::Heading> heading = protocol::read_heading(start);
    // One that cannot be read is offered to nobody, but it takes up room all the same.
    Item item = {file.path().filename().string(), heading ? *heading : protocol::Heading(), file.file_size(ignored)};
    bytes_ += item.size;
    by_age.emplace(file.last_write_time(ignored), std::move(item));
  }
  for (auto& [written_at, item] : by_age) items_.push_back(std::move(item));
  trim();
}

std::string Shelf::put(const std::string& stem, protocol::Recording recording) {
  const std::scoped_lock lock(mutex_);
  if (unwritten_ == most_unwritten) {
    spdlog::error("{}{} is not kept: {} others are waiting for the disk", stem, extension_, most_unwritten);
    return "";
  }
  Item& item = items_.emplace_back(Item{stem + extension_, recording.heading});
  item.unwritten = std::make_shared<const protocol::Recording>(std::move(recording));
  ++unwritten_;
  arrival_.notify_one();
  return item.name;
}

void Shelf::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (arrival_.wait(lock, stop, [this] { return unwritten_ != 0; })) {
    const Item next = *first_unwritten();
    lock.unlock();
    auto bytes = std::make_shared<const std::string>(protocol::write_recording(*next.unwritten));
    const size_t size = bytes->size();
    try {
      if (!folder_.empty()) write_file(folder_ / next.name, *std::exchange(bytes, nullptr));
      lock.lock();
      *first_unwritten() = {next.name, next.heading, size, nullptr, bytes};
      bytes_ += size;
    } catch (const Refusal& refusal) {
      spdlog::error("a recording is lost: {}", refusal.what());
      lock.lock();
      items_.erase(first_unwritten());
    }
    --unwritten_;
    trim();
  }
}

void Shelf::trim() {
  while (items_.size() > unwritten_ + 1 && (bytes_ > most_bytes_ || items_.size() > most_recordings)) {
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove(folder_ / items_.front().name, ignored);
    bytes_ -= items_.front().size;
    items_.pop_front();
  }
}

std::shared_ptr<const std::string> Shelf::fetch(const std::string& name) {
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

void Shelf::browse(const std::function<bool(const std::string&, const protocol::Heading&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (auto item = items_.rbegin(); item != items_.rend() && visit(item->name, item->heading);) ++item;
}

}  // namespace myriad
