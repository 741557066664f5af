package org.millrace.tools.faults.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.millrace.tools.faults.check.History.Account;
import org.millrace.tools.faults.check.History.Created;
import org.millrace.tools.faults.check.History.Entry;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Started;
import org.millrace.tools.faults.check.Violation.Kind;

/** Each shard had one writer at a time, and each server's accounting says what the log says. */
final class LogCheck {
    private final History history;
    private final List<Violation> found = new ArrayList<>();

    private LogCheck(History history) {
        this.history = history;
    }

    static List<Violation> violations(History history) {
        LogCheck check = new LogCheck(history);
        check.checkSequences();
        history.accounts().forEach(check::checkAccounting);
        return check.found;
    }

    private void checkSequences() {
        Map<String, Long> last = new HashMap<>();
        Set<Long> numbers = new HashSet<>();
        for (Entry entry : history.log()) {
            long before = Objects.requireNonNullElse(last.put(entry.shard(), entry.sequence()), 0L);
            if (entry.sequence() != before + 1) {
                found.add(Violation.of(
                        Kind.BROKEN_LOG, "in %s, event %d follows %d", entry.shard(), entry.sequence(), before));
            }
            if (entry.fact() instanceof Created job && !numbers.add(job.job())) {
                found.add(Violation.of(Kind.BROKEN_LOG, "job %d was created twice", job.job()));
            }
        }
    }

    private void checkAccounting(String server, List<Account> records) {
        Map<Account, Integer> surplus = new LinkedHashMap<>();
        records.stream()
                .filter(line -> line.type() == 'S' || line.type() == 'E')
                .forEach(line -> surplus.merge(line, 1, Integer::sum));
        history.facts(Started.class).forEach(run -> surplus.merge(new Account('S', run.job()), -1, Integer::sum));
        history.facts(Finished.class).stream()
                .filter(end -> end.cause().equals("EXITED"))
                .forEach(end -> surplus.merge(new Account('E', end.job()), -1, Integer::sum));
        surplus.forEach((line, count) -> {
            if (count != 0) {
                found.add(Violation.of(Kind.WRONG_ACCOUNTING, "%s is off by %+d in %s", server, count, line));
            }
        });
    }
}
