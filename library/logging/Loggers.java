package rimage.rt.logging;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.logging.Filter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import rimage.rt.Builder;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.Reset;

/**
 * Lets a class that is initialized at build time keep a logger of {@code java.util.logging}. The image holds the logger
 * without the builder's logger tree and manager. On its first use the logger joins the run's tree, and so follows the
 * run's configuration.
 */
final class Loggers {
    private Loggers() {}

    @Optional
    @TargetClass(className = "java.util.logging.Logger", innerClass = "ConfigurationData")
    static final class Target_ConfigurationData {
        @Alias
        Level levelObject;
        @Alias
        Filter filter;
        @Alias
        boolean useParentHandlers;
    }

    @Optional
    @TargetClass(className = "java.util.logging.Logger")
    static final class Target_Logger {
        @Alias
        private String name;
        @Alias
        private Target_ConfigurationData config;
        @Alias
        @Reset
        private LogManager manager;
        @Alias
        @Reset
        private Logger parent;
        @Alias
        @Reset
        private ArrayList<?> kids;

        @Inject
        private volatile boolean isDetached;
        /** Set once attaching has begun, since the manager calls back into the logger. */
        @Inject
        private boolean isAttaching;
        /** The logger of the same name that the run had already made, or null. The two share their settings. */
        @Inject
        private Target_Logger twin;

        private Target_Logger attached() {
            if (!Builder.isBuilding() && isDetached) {
                attach(LogManager.getLogManager());
            }
            return twin != null ? twin : this;
        }

        private synchronized void attach(LogManager owner) {
            if (!isDetached || isAttaching) {
                return;
            }
            isAttaching = true;
            manager = owner;
            Logger self = (Logger) (Object) this;
            Logger other = self;
            if (name == null) {
                link(owner.getLogger(""));
            } else {
                while (!owner.addLogger(self) && (other = owner.getLogger(name)) == null) {
                    other = self;
                }
            }
            if (other != self) {
                share((Target_Logger) (Object) other);
            }
            isDetached = false;
        }

        private void share(Target_Logger other) {
            if (config.levelObject != null) {
                other.setLevel(config.levelObject);
            }
            if (config.filter != null) {
                other.setFilter(config.filter);
            }
            other.config.useParentHandlers &= config.useParentHandlers;
            for (Handler handler : ownHandlers()) {
                other.addHandler(handler);
            }
            config = other.config;
            twin = other;
        }

        @Original("doSetParent")
        private native void link(Logger newParent);

        /** Marks a logger made at build time as detached. Every logger but the root gets a parent when it is made. */
        @Substitute
        private void doSetParent(Logger newParent) {
            link(newParent);
            isDetached = Builder.isBuilding();
        }

        @Original("isLoggable")
        private native boolean ownIsLoggable(Level level);

        @Substitute
        boolean isLoggable(Level level) {
            return attached().ownIsLoggable(level);
        }

        @Substitute
        Level getLevel() {
            return attached().config.levelObject;
        }

        @Substitute
        Logger getParent() {
            return attached().parent;
        }

        @Original("getHandlers")
        private native Handler[] ownHandlers();

        @Substitute
        Handler[] getHandlers() {
            return attached().ownHandlers();
        }

        @Substitute
        boolean getUseParentHandlers() {
            return attached().config.useParentHandlers;
        }

        @Original("setLevel")
        private native void setOwnLevel(Level level);

        @Substitute
        void setLevel(Level level) {
            attached().setOwnLevel(level);
        }

        @Original("setParent")
        private native void setOwnParent(Logger newParent);

        @Substitute
        void setParent(Logger newParent) {
            attached().setOwnParent(newParent == null
                    ? null : (Logger) (Object) ((Target_Logger) (Object) newParent).attached());
        }

        @Original("ensureManagerInitialized")
        private native void ensureManager();

        /** Every method that changes a logger's settings calls this first. */
        @Substitute
        private void ensureManagerInitialized() {
            attached().ensureManager();
        }

        @Alias
        native void setFilter(Filter filter);

        @Alias
        native void addHandler(Handler handler);
    }
}
