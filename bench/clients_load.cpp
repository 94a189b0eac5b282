#include "clients_load.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>
#include <stdexcept>
#include <thread>
#include <unordered_map>

#include "base/refusal.h"
#include "cli/figures.h"
#include "client/client.h"
#include "net/web_server.h"
#include "protocol/session/frames.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

using Moment = std::chrono::steady_clock::time_point;

constexpr size_t most_joining_at_once = 50;
constexpr size_t most_order_bytes = 4096;

class Guests {
 public:
  Guests(LoadGenerator::Board& board, const std::vector<std::string>& tokens, LoadGenerator::HabitsOf habits_of,
         int orders)
      : board_(board), tokens_(tokens), habits_of_(habits_of), orders_(orders) {}

  void run() {
    while (board_.phase == LoadGenerator::Phase::playing) exchange();
    const double cpu_before = cpu_seconds();
    for (auto& [connection, guest] : guests_) guest.bytes_before = network_->traffic(connection).bytes_read;
    measuring_ = true;
    while (board_.phase == LoadGenerator::Phase::measured) exchange();
    measuring_ = false;
    LoadGenerator::Tally& tally = board_.tally;
    tally.cpu_seconds = cpu_seconds() - cpu_before;
    for (const auto& [connection, guest] : guests_) count_in(guest, network_->traffic(connection).bytes_read);

    const auto waiting = [](const auto& entry) { return !entry.second.unanswered.empty(); };
    const Moment end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (std::chrono::steady_clock::now() < end && std::ranges::any_of(guests_, waiting)) exchange();
    while (board_.phase == LoadGenerator::Phase::lingering) exchange();
    for (const auto& entry : guests_) tally.unanswered += entry.second.unanswered.size();
    tally.bytes_p95 = cli::percentile_of(bytes_, 0.95);
    tally.orders = ack_ms_.size();
    tally.ack_ms_p99 = cli::percentile_of(ack_ms_, 0.99);
    tally.ack_ms_most = cli::percentile_of(ack_ms_, 1);
  }

 private:
  struct Guest {
    std::unique_ptr<Client> client = std::make_unique<Client>(std::vector{&frontier::game()});
    std::string token;
    Habits habits;
    uint64_t bytes_before = 0;
    std::map<uint64_t, Moment> unanswered;
  };

  void count_in(const Guest& guest, uint64_t bytes_read) {
    LoadGenerator::Tally& tally = board_.tally;
    ++tally.connected;
    tally.bytes += bytes_read - guest.bytes_before;
    bytes_.push_back(static_cast<double>(bytes_read - guest.bytes_before));
    if (!guest.client) return;
    ++tally.decoding;
    tally.active += guest.habits.active ? 1 : 0;
    tally.active_bytes += guest.habits.active ? bytes_read - guest.bytes_before : 0;
    tally.checksums += guest.client->totals().checksums;
    tally.mismatches += guest.client->totals().mismatches;
  }

  void exchange() {
    const std::string url = fmt::format("ws://127.0.0.1:{}/ws", board_.port.load());
    while (guests_.size() < std::min(tokens_.size(), board_.welcomed + most_joining_at_once)) {
      const std::string& token = tokens_[guests_.size()];
      guests_[network_->connect(url, std::string(protocol::binary_subprotocol))].token = token;
    }
    for (const net::Event& event : network_->poll(std::chrono::milliseconds(20))) {
      if (event.type == net::Event::Type::closed) throw std::runtime_error("a guest was cut off: " + event.data);
      if (Guest& guest = guests_.at(event.connection); guest.client) handle(guest, event);
    }
    forward_orders();
  }

  // Each message is a player's number and a frame.
  void forward_orders() {
    std::vector<net::Outgoing> frames;
    std::array<char, most_order_bytes> message{};
    for (ssize_t size = 0; (size = recv(orders_, message.data(), message.size(), MSG_DONTWAIT)) > 0;) {
      Player player = 0;
      std::memcpy(&player, message.data(), sizeof(player));
      if (const auto connection = connections_.find(player); connection != connections_.end())
        frames.push_back({connection->second, false, {message.data() + sizeof(player), message.data() + size}});
    }
    network_->send(std::move(frames));
  }

  void handle(Guest& guest, const net::Event& event) {
    Client& client = *guest.client;
    const uint64_t ticks_before = client.totals().ticks;
    if (event.type == net::Event::Type::opened) {
      client.log_in({.token = guest.token});
    } else if (!client.receive(event.data)) {
      throw std::runtime_error(client.failure());
    }
    for (const protocol::Reply& reply : client.take_replies()) {
      if (guest.habits.hear) guest.habits.hear(reply.body);
      if (const auto sent = guest.unanswered.extract(reply.reply_to)) {
        ack_ms_.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - sent.mapped()).count());
      } else if (const auto* refused = reply.body.as<protocol::Refused>(); refused != nullptr && client.player() == 0) {
        throw std::runtime_error("a guest was refused: " + refused->reason);
      } else if (reply.body.as<protocol::Welcome>() != nullptr) {
        ++board_.welcomed;
        const std::optional<Habits> habits = habits_of_(client.player());
        connections_[client.player()] = event.connection;
        if (!habits) return guest.client.reset();
        guest.habits = *habits;
      }
    }
    if (client.totals().ticks != ticks_before) play(guest);
    for (std::string& frame : client.take_frames_to_send())
      network_->send({{event.connection, false, std::move(frame)}});
  }

  void play(Guest& guest) const {
    const ReplicaSurvey own = guest.client->replica()->survey_for_script(guest.client->viewer());
    for (Value& command : guest.habits.play(own.survey)) {
      const uint64_t request = guest.client->request(std::move(command));
      if (measuring_) guest.unanswered[request] = std::chrono::steady_clock::now();
    }
  }

  LoadGenerator::Board& board_;
  const std::vector<std::string>& tokens_;
  LoadGenerator::HabitsOf habits_of_;
  int orders_;
  std::unordered_map<Player, net::Connection> connections_;
  std::unique_ptr<net::WebClients> network_ = net::start_web_clients();
  std::unordered_map<net::Connection, Guest> guests_;
  bool measuring_ = false;
  std::vector<double> ack_ms_;
  std::vector<double> bytes_;
};

[[noreturn]] void be_the_crowd(LoadGenerator::Board& board, const std::vector<std::string>& tokens,
                               LoadGenerator::HabitsOf habits_of, int orders) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (board.phase == LoadGenerator::Phase::waiting) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  try {
    Guests guests(board, tokens, habits_of, orders);
    guests.run();
    _exit(0);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    _exit(1);
  }
}

LoadGenerator::Board* map_board() {
  void* memory = mmap(nullptr, sizeof(LoadGenerator::Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw Refusal("no memory to share with the load generator");
  return new (memory) LoadGenerator::Board;
}

std::array<int, 2> connected_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) throw Refusal("no socket for the load generator");
  return ends;
}

}  // namespace

LoadGenerator::LoadGenerator(const std::vector<std::string>& tokens, HabitsOf habits_of)
    : board_(map_board()), orders_(connected_sockets()), child_(fork()) {
  if (child_ < 0) throw Refusal("cannot start the load generator");
  if (child_ == 0) be_the_crowd(*board_, tokens, habits_of, orders_[1]);
  close(orders_[1]);
}

LoadGenerator::~LoadGenerator() {
  if (child_ != 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  close(orders_[0]);
  munmap(board_, sizeof(Board));
}

void LoadGenerator::send_as(Player player, const Value& command) {
  // The login was the connection's first request.
  const protocol::Request request = {++orders_sent_ + 1, command};
  const std::string message = std::string(reinterpret_cast<const char*>(&player), sizeof(player)) +
                              protocol::request_frame(&frontier::game(), request);
  if (message.size() > most_order_bytes || send(orders_[0], message.data(), message.size(), MSG_NOSIGNAL) < 0)
    throw Refusal("the load generator did not take an order");
}

bool LoadGenerator::has_ended() {
  int status = 0;
  if (child_ != 0 && waitpid(child_, &status, WNOHANG) == child_) child_ = 0;
  if (status != 0) throw Refusal("the load generator failed");
  return child_ == 0;
}

}  // namespace myriad::bench
