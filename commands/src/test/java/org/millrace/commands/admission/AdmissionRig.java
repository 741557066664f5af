package org.millrace.commands.admission;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Setting.Operation;
import org.millrace.model.config.Verb;
import org.millrace.owner.Outcome;
import org.millrace.schemas.admission.AdmissionCommand.Initialize;
import org.millrace.schemas.admission.AdmissionCommand.Manage;
import org.millrace.schemas.admission.AdmissionCommand.Recount;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.admission.AdmissionCommand.Submit;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobCommand.Create;
import org.millrace.schemas.job.JobCommand.Revise;
import org.millrace.schemas.partition.PartitionCommand;

/** The admission shard of a cluster called head, driven with text much as {@code qmgr} and {@code qsub} take it. */
public final class AdmissionRig extends ShardRig<AdmissionState> {
    private static final Pattern SETTING = Pattern.compile("([^=]*?)([+-]?=)(.*)", Pattern.DOTALL);

    private AdmissionRig() {
        super(new AdmissionOwner(), ShardId.ADMISSION, Layout.DEFAULT);
    }

    public static AdmissionRig startedBy(Identity account) {
        AdmissionRig rig = new AdmissionRig();
        rig.relay(account, new Initialize("head"));
        return rig;
    }

    /** Each is {@code NAME=VALUE}, {@code NAME+=VALUE} or {@code NAME-=VALUE}; a name alone unsets. */
    public static List<Setting> settings(String... texts) {
        return Arrays.stream(texts).map(AdmissionRig::setting).toList();
    }

    private static Setting setting(String text) {
        Matcher parts = SETTING.matcher(text);
        if (!parts.matches()) {
            return Setting.unset(text);
        }
        Map<String, Operation> operations = Map.of("=", Operation.SET, "+=", Operation.ADD, "-=", Operation.REMOVE);
        return new Setting(parts.group(1), Objects.requireNonNull(operations.get(parts.group(2))), parts.group(3));
    }

    public static SortedMap<String, String> pairs(String... texts) {
        SortedMap<String, String> pairs = new TreeMap<>();
        settings(texts).forEach(setting -> pairs.put(setting.attribute(), setting.value()));
        return pairs;
    }

    /** @param directive such as {@code set queue workq}; the server needs no name */
    public Outcome manage(Identity caller, String directive, String... settings) {
        List<String> words = List.of(directive.split(" ", 3));
        Verb verb = Verb.valueOf(words.get(0).toUpperCase(Locale.ROOT));
        ObjectKind kind = ObjectKind.valueOf(words.get(1).toUpperCase(Locale.ROOT));
        Outcome outcome = ask(caller, new Manage(verb, kind, words.size() > 2 ? words.get(2) : "", settings(settings)));
        List<String> awaited = state().partitions().awaited();
        return awaited.isEmpty()
                ? outcome
                : relay(caller, only(Manage.class, tell(new PartitionCommand.PublishPartitions(awaited))));
    }

    public Outcome qmgr(String directive, String... settings) {
        return manage(ROOT, directive, settings);
    }

    /** An execution queue that is enabled and started. */
    public void openQueue(String name, String... settings) {
        qmgr("create queue " + name, "queue_type=e", "enabled=t", "started=t");
        qmgr("set queue " + name, settings);
    }

    public void openRouter(String name, String destinations) {
        qmgr("create queue " + name, "queue_type=r", "route_destinations=" + destinations, "enabled=t", "started=t");
    }

    /** @param options attributes, and resources written {@code -l NAME=VALUE} */
    public Create qsub(Identity owner, String... options) {
        String[] attributes = Arrays.stream(options)
                .filter(option -> !option.startsWith("-l "))
                .toArray(String[]::new);
        String[] resources = Arrays.stream(options)
                .filter(option -> option.startsWith("-l "))
                .map(option -> option.substring(3))
                .toArray(String[]::new);
        Submit submit = new Submit(
                pairs(attributes), List.of(pairs(resources)), "/home/" + owner.user(), owner.user() + "/script");
        return only(Create.class, ask(owner, submit));
    }

    public Revise qalter(Identity caller, Create job, String... changes) {
        return only(Revise.class, relay(caller, review(job, false, null, changes)));
    }

    public Revise qalterRunning(Identity caller, Create job, String... changes) {
        return only(Revise.class, relay(caller, review(job, true, null, changes)));
    }

    public Revise qmove(Identity caller, Create job, String queue) {
        return only(Revise.class, relay(caller, review(job, false, queue)));
    }

    /** What the shard of a job that is parked in a routing queue gets back. */
    public JobCommand route(Create job) {
        return only(JobCommand.class, tell(review(job, false, job.spec().queue())));
    }

    public void finish(Create job) {
        tell(new Recount(List.of(job.counted().negated())));
    }

    public ConfigObject queue(String name) {
        return config().queue(name).orElseThrow();
    }

    private static Review review(Create job, boolean started, @Nullable String destination, String... changes) {
        return new Review(
                job.job(),
                1,
                job.owner(),
                job.spec(),
                started ? 0 : null,
                job.counted(),
                pairs(changes),
                List.of(),
                destination);
    }
}
