#include "protocol/jobs/messages.h"

namespace myriad::protocol {

void SetHelping::describe(Describe<SetHelping>& help) {
  help.name("help");
  help.field("on", &SetHelping::on);
}

void JobAnswer::describe(Describe<JobAnswer>& answer) {
  answer.name("job_answer");
  answer.field("job", &JobAnswer::job);
  answer.field("commands", &JobAnswer::commands).at_most(most_answer_bytes);
}

void HelperStatus::describe(Describe<HelperStatus>& helping) {
  helping.name("helping");
  helping.field("role", &HelperStatus::role).choices({"none", "on_trial", "voter", "excluded"});
}

}  // namespace myriad::protocol
