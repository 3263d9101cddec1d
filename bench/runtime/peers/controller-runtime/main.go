// The Application operator on controller-runtime: as the Kubebuilder book teaches it, or with -tuned.
package main

import (
	"flag"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	tuned := flag.Bool("tuned", false, "Waste no writes, and filter and strip the caches.")
	workers := flag.Int("max-concurrent-reconciles", 16, "The most reconciles that run at once.")
	metrics := flag.String("metrics-bind-address", "0", "Where to serve /metrics.")
	flag.Parse()
	// The production logger: the scaffold's development one is slower.
	ctrl.SetLogger(zap.New())

	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	addApplicationTo(scheme)
	options := ctrl.Options{
		Scheme:     scheme,
		Metrics:    metricsserver.Options{BindAddress: *metrics},
		Controller: config.Controller{MaxConcurrentReconciles: *workers},
	}
	cluster := ctrl.GetConfigOrDie()
	cluster.QPS = -1 // No client rate limit.
	setUp := setUpByTheBook
	if *tuned {
		tune(cluster, &options)
		setUp = setUpTuned
	}
	if err := run(cluster, options, setUp); err != nil {
		ctrl.Log.Error(err, "The manager failed")
		os.Exit(1)
	}
}

func run(cluster *rest.Config, options ctrl.Options, setUp func(ctrl.Manager) error) error {
	manager, err := ctrl.NewManager(cluster, options)
	if err != nil {
		return err
	}
	if err := setUp(manager); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
