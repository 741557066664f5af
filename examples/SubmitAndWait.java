import java.time.Duration;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Submission;
import org.millrace.model.status.Status;

public class SubmitAndWait {
    public static void main(String[] arguments) {
        try (Ifl pbs = Ifl.connect()) {
            String job = pbs.submit(Submission.ofScript("echo hello from $PBS_JOBID")
                    .withAttribute("Job_Name", "hello")
                    .withResource("select", "1:ncpus=1"));
            Status status = pbs.awaitJob(job, "F", Duration.ofMinutes(5));
            System.out.println(job + " ended with " + status.get("Exit_status").orElse("no status"));
        }
    }
}
