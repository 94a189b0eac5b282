// One gateway's hold on the cluster's accounts. Every change goes into one log, which every gateway follows.
#pragma once

#include "cluster/gateway/account_state.h"
#include "cluster/role.h"

namespace myriad::cluster {

class SharedAccounts : public AccountStore {
 public:
  // `announce` tells the other gateways that there is news.
  SharedAccounts(const RoleContext& context, AccountState state, Member self, std::function<void()> announce,
                 std::function<bool(Player)> is_connected_elsewhere);

  // Another gateway has announced something.
  void schedule_refresh() { refresh_due_at_ = {}; }
  // It has been cut off for so long that it must be made anew.
  bool has_missed_entries() const { return has_missed_entries_; }

  std::vector<AccountChange> take_unwritten() { return std::exchange(unwritten_, {}); }

  AccountRecords take_records() override { return state_.records(); }
  void note(AccountChange change) override { unwritten_.push_back(std::move(change)); }
  void commit() override;
  uint64_t changes() const override { return written_ + unwritten_.size(); }
  uint64_t durable_changes() const override { return written_; }
  std::string trouble() const override { return is_cut_off_ ? "NATS does not answer" : ""; }
  bool refresh() override;
  std::vector<AccountChange> take_news() override { return std::exchange(news_, {}); }
  bool claim(const std::vector<AccountChange>& changes) override;
  bool is_in_use_elsewhere(Player player) const override;

 private:
  // False if the logs cannot be reached, or could not a moment ago.
  bool attempt(const std::function<void()>& work);
  void merge_pending_with(const AccountChange& theirs);
  void apply_entry(const AccountEntry& entry, LogPosition at);

  const RoleContext& context_;
  DurableLog durable_log_;
  AccountState state_;
  Member self_;
  std::function<void()> announce_;
  std::function<bool(Player)> is_connected_elsewhere_;
  std::vector<AccountChange> unwritten_;
  uint64_t written_ = 0;
  std::vector<AccountChange> news_;
  std::map<Player, Clock::Time> touched_elsewhere_at_;
  Clock::Time refresh_due_at_{};
  Clock::Time next_attempt_at_{};
  bool is_cut_off_ = false;
  bool has_missed_entries_ = false;
};

}  // namespace myriad::cluster
