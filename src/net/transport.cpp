#include "net/transport.h"

#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/refusal.h"
#include "base/sighup.h"
#include "net/address/address.h"
#include "net/socket_pool.h"
#include "net/throttled_log.h"

namespace myriad::net {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using asio::ip::tcp;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;
using Acceptor = asio::basic_socket_acceptor<tcp, Executor>;
using Resolver = asio::ip::basic_resolver<tcp, Executor>;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;

constexpr auto longest_linger = std::chrono::seconds(2);
constexpr auto accept_retry_delay = std::chrono::milliseconds(50);
constexpr size_t most_pem_bytes = size_t{4} * 1024 * 1024;

ssl::context tls_context(ssl::context::method method) {
  ssl::context context(method);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // Without this, an encrypted key makes OpenSSL wait at the terminal.
  context.set_password_callback([](size_t, ssl::context::password_purpose) { return std::string(); });
  return context;
}

template <class Use>
void load_pem(const std::filesystem::path& file, std::string_view expected, Use use) {
  const std::string pem = read_file(file, most_pem_bytes);
  try {
    use(asio::buffer(pem));
  } catch (const boost::system::system_error& error) {
    throw Refusal(fmt::format("{}: expected {} in PEM form: {}", file.string(), expected, error.code().message()));
  }
}

class SocketTransport final : public Transport, public std::enable_shared_from_this<SocketTransport> {
 public:
  SocketTransport(Socket socket, ssl::context* tls, std::shared_ptr<Meter> meter, std::optional<Url> dialled = {})
      : socket_(std::move(socket)), meter_(std::move(meter)), dialled_(std::move(dialled)) {
    if (tls != nullptr) tls_ = std::make_unique<ssl::stream<Socket&>>(socket_, *tls);
  }

  void peek(std::span<char> room, Completion done) override {
    socket_.async_receive(
        asio::buffer(room.data(), room.size()), Socket::message_peek,
        [self = shared_from_this(), done = std::move(done)](Error error, size_t bytes) { done(error, bytes); });
  }

  void skip(size_t bytes) override {
    std::vector<char> unused(bytes);
    ::recv(descriptor(), unused.data(), bytes, MSG_DONTWAIT);
  }

  int descriptor() override { return socket_.native_handle(); }

  void open(Completion done) override {
    if (!dialled_) {
      handshake(ssl::stream_base::server, std::move(done));
      return;
    }
    if (tls_) expect_host(dialled_->host);
    const auto resolver = std::make_shared<Resolver>(socket_.get_executor());
    resolver->async_resolve(dialled_->host, std::to_string(dialled_->port), Resolver::numeric_service,
                            [self = shared_from_this(), resolver, done = std::move(done)](
                                Error error, const Resolver::results_type& endpoints) mutable {
                              if (self->closed_) error = asio::error::operation_aborted;
                              error ? done(error) : self->connect(endpoints, std::move(done));
                            });
  }

  void read_some(std::span<char> room, Completion done) override {
    const auto buffer = asio::buffer(room.data(), room.size());
    Metered handler{shared_from_this(), &meter_->read, std::move(done)};
    tls_ ? tls_->async_read_some(buffer, std::move(handler)) : socket_.async_read_some(buffer, std::move(handler));
  }

  void write_some(const Pieces& pieces, Completion done) override {
    std::array<asio::const_buffer, std::tuple_size_v<Pieces>> buffers;
    for (size_t index = 0; index < pieces.size(); ++index) buffers[index] = asio::buffer(pieces[index]);
    Metered handler{shared_from_this(), &meter_->written, std::move(done)};
    tls_ ? tls_->async_write_some(buffers, std::move(handler)) : socket_.async_write_some(buffers, std::move(handler));
  }

  // TLS sends no close_notify: a close frame or a Content-Length has already marked the end.
  void linger(Completion done) override {
    Error ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    linger_timer_ = std::make_unique<Timer>(socket_.get_executor(), longest_linger);
    linger_timer_->async_wait([self = shared_from_this()](Error) { self->close(); });
    discarded_.resize(4096);
    discard(std::move(done));
  }

  void abandon(std::string_view last_words) override {
    if (!tls_) ::send(descriptor(), last_words.data(), last_words.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    // Closing on unread bytes sends a reset, for which some systems drop what they have received.
    skip(size_t{32} * 1024);
    close();
  }

  void close() override {
    closed_ = true;
    Error ignored;
    socket_.close(ignored);
    if (linger_timer_) linger_timer_->cancel();
  }

 private:
  struct Metered {
    std::shared_ptr<SocketTransport> self;
    std::atomic<uint64_t>* plain_count;
    Completion done;

    void operator()(Error error, size_t bytes = 0) const {
      if (self->tls_) {
        BIO* wire = SSL_get_rbio(self->tls_->native_handle());
        self->meter_->read = BIO_number_read(wire);
        self->meter_->written = BIO_number_written(wire);
      } else {
        *plain_count += bytes;
      }
      done(error, bytes);
    }
  };

  void expect_host(const std::string& host) {
    SSL* session = tls_->native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
    SSL_set1_host(session, host.c_str());
    SSL_set_tlsext_host_name(session, host.c_str());
  }

  void connect(const Resolver::results_type& endpoints, Completion done) {
    asio::async_connect(socket_, endpoints,
                        [self = shared_from_this(), done = std::move(done)](Error error, const tcp::endpoint&) mutable {
                          error ? done(error) : self->handshake(ssl::stream_base::client, std::move(done));
                        });
  }

  void handshake(ssl::stream_base::handshake_type role, Completion done) {
    Error ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    // Left to itself the kernel holds megabytes for a peer that is not reading, where no limit of ours can see them.
    const int most_unsent_bytes = 32 * 1024;
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent_bytes, sizeof most_unsent_bytes);
    if (tls_) {
      tls_->async_handshake(role, Metered{shared_from_this(), &meter_->read, std::move(done)});
    } else {
      asio::post(socket_.get_executor(), [done = std::move(done)] { done({}); });
    }
  }

  void discard(Completion done) {
    socket_.async_read_some(asio::buffer(discarded_),
                            [self = shared_from_this(), done = std::move(done)](Error error, size_t) mutable {
                              if (error) self->close();
                              error ? done({}) : self->discard(std::move(done));
                            });
  }

  Socket socket_;
  std::unique_ptr<ssl::stream<Socket&>> tls_;
  std::shared_ptr<Meter> meter_;
  std::optional<Url> dialled_;
  std::unique_ptr<Timer> linger_timer_;
  std::string discarded_;
  bool closed_ = false;
};

std::optional<ssl::context> server_tls(const WebServerOptions& options) {
  if (options.certificate_file.empty() != options.key_file.empty()) {
    throw Refusal("TLS needs both a certificate file and a key file, but only one was given");
  }
  if (options.certificate_file.empty()) return {};
  ssl::context context = tls_context(ssl::context::tls_server);
  load_pem(options.certificate_file, "a certificate chain", [&](auto pem) { context.use_certificate_chain(pem); });
  load_pem(options.key_file, "the certificate's unencrypted private key",
           [&](auto pem) { context.use_private_key(pem, ssl::context::pem); });
  if (SSL_CTX_check_private_key(context.native_handle()) != 1) {
    throw Refusal(fmt::format("{}: not the key of {}", options.key_file.string(), options.certificate_file.string()));
  }
  return context;
}

}  // namespace

struct Listener::State {
  Acceptor acceptor;
  Timer retry;
  WebServerOptions options;
  std::optional<SighupWatcher> hangups = options.key_file.empty() ? std::nullopt : std::optional(SighupWatcher());
  // OpenSSL keeps a replaced context for as long as any socket uses it.
  std::optional<ssl::context> tls = server_tls(options);
  ThrottledLog log{options.log};
  Accepted accepted;
  tcp::endpoint peer = {};
  uint16_t port = 0;

  void accept() {
    if (!acceptor.is_open()) return;
    acceptor.async_accept(peer, [this](Error error, Socket socket) {
      if (!acceptor.is_open()) return;
      if (error) {
        // Usually the process is out of descriptors. Trying again at once would spin.
        log.warn("cannot accept connections", error.message());
        retry.expires_after(accept_retry_delay);
        retry.async_wait([this](Error) { accept(); });
        return;
      }
      const auto meter = std::make_shared<Meter>();
      accepted(std::make_shared<SocketTransport>(std::move(socket), tls ? &*tls : nullptr, meter), meter,
               canonical_address(peer.address().to_string()).value_or(""));
      accept();
    });
  }
};

Listener::Listener(asio::io_context& io, const WebServerOptions& options, Accepted accepted)
    : state_(new State{
          .acceptor = Acceptor(io), .retry = Timer(io), .options = options, .accepted = std::move(accepted)}) {
  raise_open_file_limit();
  // An empty name would mean every interface, which nobody should get by accident.
  if (options.host.empty()) throw Refusal("cannot listen: the host is empty; 0.0.0.0 means every interface");
  try {
    const auto found = Resolver(io).resolve(options.host, std::to_string(options.port), Resolver::numeric_service);
    state_->acceptor = {io, found.begin()->endpoint()};
    state_->port = state_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    throw Refusal(fmt::format("cannot listen on {} port {}: {}", options.host, options.port, error.code().message()));
  }
  state_->accept();
}

Listener::~Listener() = default;

uint16_t Listener::port() const { return state_->port; }

void Listener::tend() {
  if (!state_->hangups || !state_->hangups->take()) return;
  const WebServerOptions& options = state_->options;
  try {
    state_->tls = server_tls(options);
    options.log(Severity::info, "reloaded the certificate", options.certificate_file.string());
  } catch (const Refusal& refusal) {
    options.log(Severity::error, "keeping the old certificate", refusal.what());
  }
}

void Listener::close() {
  Error ignored;
  state_->acceptor.close(ignored);
}

struct Dialer::State {
  asio::io_context& io;
  std::optional<ssl::context> tls = {};  // Made on first use: the system's certificates are slow to load.

  ssl::context& verifying_tls() {
    tls = tls_context(ssl::context::tls_client);
    tls->set_verify_mode(ssl::verify_peer);
    return *tls;
  }
};

Dialer::Dialer(asio::io_context& io, const WebClientsOptions& options) : state_(new State{.io = io}) {
  raise_open_file_limit();
  if (options.authority_file.empty()) return;
  load_pem(options.authority_file, "certificates",
           [&](auto pem) { state_->verifying_tls().add_certificate_authority(pem); });
}

Dialer::~Dialer() = default;

std::shared_ptr<Transport> Dialer::transport_to(const Url& url, std::shared_ptr<Meter> meter) {
  if (url.secure && !state_->tls) SSL_CTX_set_default_verify_paths(state_->verifying_tls().native_handle());
  ssl::context* tls = url.secure && state_->tls ? &*state_->tls : nullptr;
  return std::make_shared<SocketTransport>(Socket(state_->io), tls, std::move(meter), url);
}

}  // namespace myriad::net
