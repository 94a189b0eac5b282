#include "cluster/gateway/account_state.h"

#include <algorithm>
#include <bit>

#include "cluster/transport/codec.h"

namespace myriad::cluster {
namespace {

constexpr size_t fewest_entries_between_snapshots = 1024;

// Format 1 ends at NumberTaken, and the release that wrote it refuses any later type.
size_t change_types_in(uint32_t format) {
  return format == 1 ? AccountChange(NumberTaken()).index() + 1 : std::variant_size_v<AccountChange>;
}

template <size_t Index = 0>
AccountChange get_change(BitReader& in, size_t index, uint32_t format) {
  if constexpr (Index + 1 < std::variant_size_v<AccountChange>) {
    if (index != Index) return get_change<Index + 1>(in, index, format);
  }
  return get<std::variant_alternative_t<Index, AccountChange>>(in, format);
}

}  // namespace

std::string AccountEntry::write() const {
  BitWriter out;
  out.bits(format, 32);
  put(out, *this, format);
  const auto is_in_format = [this](const AccountChange& change) { return change.index() < change_types_in(format); };
  out.number(static_cast<size_t>(std::ranges::count_if(changes, is_in_format)));
  for (const AccountChange& change : changes) {
    if (!is_in_format(change)) continue;
    out.number(change.index());
    std::visit([&](const auto& plain) { put(out, plain, format); }, change);
  }
  return out.take();
}

AccountEntry AccountEntry::read(std::string_view bytes) {
  BitReader in(bytes);
  const uint32_t format = read_format(in, account_entry_format_version, "the cluster's accounts are");
  auto entry = get<AccountEntry>(in, format);
  for (size_t count = in.count(); count > 0 && in.ok(); --count)
    entry.changes.push_back(get_change(in, in.number_up_to(change_types_in(format) - 1), format));
  entry.format = format;
  finish(in);
  return entry;
}

std::vector<AccountChange> changes_making(const AccountRecords& records) {
  std::vector<AccountChange> changes = {NumberTaken{records.last_player}, UptimeReached{records.uptime}};
  changes.insert(changes.end(), records.network_bans.begin(), records.network_bans.end());
  changes.insert(changes.end(), records.accounts.begin(), records.accounts.end());
  changes.insert(changes.end(), records.tokens.begin(), records.tokens.end());
  changes.insert(changes.end(), records.audit_log.begin(), records.audit_log.end());
  for (const std::string& digest : records.invites) changes.emplace_back(InviteIssued{digest});
  return changes;
}

AccountState AccountState::load(DurableLog& durable_log) {
  for (LogPosition snapshot_at = 0;;) {
    AccountState state;
    const LogResult saved = durable_log.last(logs::account_snapshots);
    if (saved.ok()) {
      const AccountEntry whole = AccountEntry::read(saved.bytes);
      state.apply(whole, whole.covers);
    }
    for (;;) {
      const LogResult next = durable_log.first_after(logs::account_changes, state.position_);
      if (!next.ok()) return state;
      const AccountEntry entry = AccountEntry::read(next.bytes);
      if (entry.serial != state.serial_ + 1) break;
      state.apply(entry, next.at);
    }
    if (std::exchange(snapshot_at, saved.at + 1) == saved.at + 1)
      throw CorruptData("part of the accounts' log is missing");
  }
}

void AccountState::apply(const AccountEntry& entry, LogPosition at) {
  serial_ = entry.serial;
  position_ = at;
  format_ = std::max(format_, entry.format);
  for (const AccountChange& change : entry.changes) {
    if (const auto* account = std::get_if<Account>(&change)) accounts_[account->player] = *account;
    if (const auto* token = std::get_if<Token>(&change)) tokens_[token->digest] = *token;
    if (const auto* action = std::get_if<AuditEntry>(&change)) audit_log_.push_back(*action);
    if (const auto* issued = std::get_if<InviteIssued>(&change)) invites_.insert(issued->digest);
    if (const auto* spent = std::get_if<InviteSpent>(&change)) invites_.erase(spent->digest);
    if (const auto* erased = std::get_if<TokenErased>(&change)) tokens_.erase(erased->digest);
    if (const auto* erased = std::get_if<AccountErased>(&change)) accounts_.erase(erased->player);
    if (const auto* taken = std::get_if<NumberTaken>(&change)) last_player_ = std::max(last_player_, taken->player);
    if (const auto* ban = std::get_if<NetworkBan>(&change)) ban_reasons_[ban->range] = ban->reason;
    if (const auto* lifted = std::get_if<NetworkUnbanned>(&change)) ban_reasons_.erase(lifted->range);
    if (const auto* reached = std::get_if<UptimeReached>(&change)) uptime_ = std::max(uptime_, reached->seconds);
  }
}

bool AccountState::is_due_for_saving() const {
  return serial_ % std::bit_ceil(std::max(fewest_entries_between_snapshots, accounts_.size() / 4)) == 0;
}

void AccountState::save(DurableLog& durable_log) const {
  const LogResult before = durable_log.last(logs::account_snapshots);
  const LogPosition covered = before.ok() ? AccountEntry::read(before.bytes).covers : 0;
  const AccountEntry whole = {.serial = serial_, .covers = position_, .changes = changes_making(records())};
  if (covered > position_ || !durable_log.append_after(logs::account_snapshots, whole.write(), before.at)) return;
  durable_log.drop_before(logs::account_changes, covered);
  durable_log.drop_before(logs::account_snapshots, covered);
}

AccountRecords AccountState::records() const {
  AccountRecords records = {.last_player = last_player_,
                            .invites = {invites_.begin(), invites_.end()},
                            .audit_log = audit_log_,
                            .uptime = uptime_};
  for (const auto& [range, reason] : ban_reasons_) records.network_bans.push_back({range, reason});
  for (const auto& entry : accounts_) records.accounts.push_back(entry.second);
  for (const auto& entry : tokens_) records.tokens.push_back(entry.second);
  return records;
}

}  // namespace myriad::cluster
