package main

import (
	"context"
	"encoding/json"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// tune asks for no compression, caches only our own children, without managedFields, and has reads wait for our own writes,
// so that a stale cache causes no conflict and no repeated write.
func tune(cluster *rest.Config, options *ctrl.Options) {
	cluster.DisableCompression = true
	ours := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{managedByLabel: operatorName})}
	options.Cache = cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&appsv1.Deployment{}:    ours,
			&corev1.Service{}:       ours,
			&networkingv1.Ingress{}: ours,
		},
	}
	options.Client.Cache = &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}
}

type tunedReconciler struct{ client.Client }

func setUpTuned(manager ctrl.Manager) error {
	// A child appears because we made it, or at start-up, when its owner is queued anyway.
	notOnCreate := builder.WithPredicates(predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }})
	return ctrl.NewControllerManagedBy(manager).
		For(&Application{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&appsv1.Deployment{}, notOnCreate).
		Owns(&corev1.Service{}, notOnCreate).
		Owns(&networkingv1.Ingress{}, notOnCreate).
		Complete(tunedReconciler{manager.GetClient()})
}

func (r tunedReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// Never changed below, so it need not be copied out of the cache.
	app := &Application{}
	if err := r.Get(ctx, request.NamespacedName, app, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	deployment := &appsv1.Deployment{ObjectMeta: childMeta(app)}
	if _, err := ctrl.CreateOrUpdate(ctx, r.Client, deployment, func() error {
		return mutateDeployment(app, deployment, r.Scheme())
	}); err != nil {
		return ctrl.Result{}, err
	}
	service := &corev1.Service{ObjectMeta: childMeta(app)}
	if _, err := ctrl.CreateOrUpdate(ctx, r.Client, service, func() error {
		return mutateService(app, service, r.Scheme())
	}); err != nil {
		return ctrl.Result{}, err
	}
	status := statusFor(app, deployment, service)
	if equality.Semantic.DeepEqual(status, app.Status) {
		return ctrl.Result{}, nil
	}
	// Only the status is sent, with no version to conflict with and no diff to compute.
	patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": status}})
	if err != nil {
		return ctrl.Result{}, err
	}
	target := &Application{ObjectMeta: childMeta(app)}
	return ctrl.Result{}, r.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch))
}
