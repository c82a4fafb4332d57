// commons-lang3.jar
import java.util.*;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.reflect.*;
import org.apache.commons.lang3.time.*;

public class CommonsLang implements java.io.Serializable {
    private final String name = "Zoë";
    private final int[] scores = {3, 1};

    public static void main(String[] args) throws Exception {
        CommonsLang one = new CommonsLang(), copy = SerializationUtils.clone(one);
        System.out.println(EqualsBuilder.reflectionEquals(one, copy) + " " + HashCodeBuilder.reflectionHashCode(copy));
        System.out.println(StringUtils.stripAccents(ToStringBuilder.reflectionToString(one, ToStringStyle.SHORT_PREFIX_STYLE)));
        System.out.println(MethodUtils.invokeMethod("abc", "substring", 1) + " " + ClassUtils.getAllSuperclasses(ArrayList.class));
        System.out.println(FastDateFormat.getInstance("EEEE d MMMM yyyy HH:mm z", TimeZone.getTimeZone("Asia/Tokyo"), Locale.US).format(1e12 > 0 ? 1000000000000L : 0));
        System.out.println(DurationFormatUtils.formatDurationWords(93784000, true, true) + " " + Fraction.getFraction(0.375));
        System.out.println(ExceptionUtils.getRootCauseMessage(new RuntimeException(new IllegalStateException("deep"))));
        System.out.println(SystemUtils.IS_OS_LINUX + " " + SystemUtils.JAVA_SPECIFICATION_VERSION + " " + StringUtils.class.getPackage().getImplementationTitle());
    }
}
