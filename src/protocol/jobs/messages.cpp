#include "protocol/jobs/messages.h"

namespace myriad::protocol {

void Help::describe(Describe<Help>& help) {
  help.name("help");
  help.field("on", &Help::on);
}

void JobAnswer::describe(Describe<JobAnswer>& answer) {
  answer.name("job_answer");
  answer.field("job", &JobAnswer::job);
  answer.field("commands", &JobAnswer::commands).at_most(most_answer_bytes);
}

void Helping::describe(Describe<Helping>& helping) {
  helping.name("helping");
  helping.field("role", &Helping::role).choices({"none", "on_trial", "voter", "excluded"});
}

}  // namespace myriad::protocol
